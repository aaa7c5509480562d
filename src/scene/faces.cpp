#include "scene/faces.h"

#include <algorithm>

namespace supple {

void reverse_winding(Faces& faces) {
    auto first = faces.corners.begin();
    for (const uint32_t size : faces.sizes) {
        std::reverse(first, first + size);
        first += size;
    }
}

}  // namespace supple
