#pragma once

namespace supple::learn {

// Call it before any linear algebra. It keeps OpenBLAS on one thread, since threads inside it would fight ours and
// change the rounding, and gives it the kernels that suit this processor.
void prepare_blas();

}  // namespace supple::learn
