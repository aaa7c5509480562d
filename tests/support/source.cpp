#include "support/source.h"

namespace supple::testing {

std::filesystem::path source_folder() { return SUPPLE_SOURCE_DIR; }

}  // namespace supple::testing
