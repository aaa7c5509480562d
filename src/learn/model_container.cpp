#include "learn/model_container.h"

namespace supple::learn {

std::string write_container(const runtime::Sections& sections) {
    std::string bytes(runtime::file_size(sections), '\0');
    runtime::write_file(sections, reinterpret_cast<std::byte*>(bytes.data()));
    return bytes;
}

}  // namespace supple::learn
