// One buffer holds all that a task reads and writes. Tables have their columns one after another.
layout(std430, binding = 0) SHARING buffer Arena { float arena[]; };

uint word(uint index) { return floatBitsToUint(arena[index]); }

// Where a table starts, and the steps from row to row and from column to column.
struct View {
    uint first, down, across;
};

// Four rows by four columns of: to = keep * to + a * b. The columns of `to` are `size.x` apart; `size.z` is the depth.
void multiply_tile(View a, View b, uint to, uvec3 size, float keep, uint tile) {
    uint tiles_down = (size.x + 3) / 4;
    // A thread's rows lie apart, so that its neighbours read the numbers next to its own.
    uvec4 rows = tile % tiles_down + uvec4(0, 1, 2, 3) * tiles_down, columns = tile / tiles_down * 4 + uvec4(0, 1, 2, 3);
    uvec4 from_a = a.first + min(rows, size.x - 1) * a.down, from_b = b.first + min(columns, size.y - 1) * b.across;
    mat4 sums = mat4(0);
    for (uint i = 0; i < size.z; ++i, from_a += a.across, from_b += b.down) {
        sums += outerProduct(vec4(arena[from_a.x], arena[from_a.y], arena[from_a.z], arena[from_a.w]),
                             vec4(arena[from_b.x], arena[from_b.y], arena[from_b.z], arena[from_b.w]));
    }
    for (uint column = 0; column < 4; ++column) {
        for (uint row = 0; row < 4; ++row) {
            if (rows[row] >= size.x || columns[column] >= size.y) continue;
            uint place = to + columns[column] * size.x + rows[row];
            arena[place] = sums[column][row] + (keep != 0 ? keep * arena[place] : 0);
        }
    }
}

uint tile_count(uvec3 size) { return (size.x + 3) / 4 * ((size.y + 3) / 4); }
