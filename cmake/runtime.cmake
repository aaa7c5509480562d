supple_layer(runtime)
