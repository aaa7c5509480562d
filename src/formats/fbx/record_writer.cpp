#include "formats/fbx/record_writer.h"

#include <zlib.h>

#include <cstring>

#include "formats/fbx/binary_layout.h"

namespace supple::fbx {
namespace {

// The footer's code is a cipher of the other two. This is a known set that fits, and it makes files reproducible.
constexpr std::string_view kFileId = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1";
constexpr std::string_view kCreationTime = "1970-01-01 10:00:00:000";
constexpr std::string_view kFooterCode = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e";
constexpr size_t kEmptyRecordSize = 13;

template <class Number>
void append(std::string& bytes, Number number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void append_size(std::string& bytes, size_t size) { append(bytes, static_cast<uint32_t>(size)); }

void overwrite_size(std::string& bytes, size_t offset, size_t size) {
    const auto narrow = static_cast<uint32_t>(size);
    std::memcpy(&bytes[offset], &narrow, sizeof narrow);
}

template <class Number>
void append_array(std::string& bytes, char type, const std::vector<Number>& values) {
    const std::string_view plain(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number));
    std::string packed(plain.size(), '\0');
    auto packed_size = static_cast<uLongf>(packed.size());
    // It fails where it would not be shorter.
    const bool deflated = plain.size() > 128 && compress2(reinterpret_cast<Bytef*>(packed.data()), &packed_size,
                                                          reinterpret_cast<const Bytef*>(plain.data()),
                                                          static_cast<uLong>(plain.size()), Z_BEST_SPEED) == Z_OK;
    const std::string_view stored = deflated ? std::string_view(packed.data(), packed_size) : plain;
    bytes += type;
    append_size(bytes, values.size());
    append_size(bytes, deflated ? 1 : 0);
    append_size(bytes, stored.size());
    bytes += stored;
}

}  // namespace

RecordWriter::RecordWriter() : bytes_(kBinaryMagic) {
    bytes_ += '\0';
    append(bytes_, kVersion);
}

void RecordWriter::begin(std::string_view name, size_t value_count) {
    open_records_.push_back(bytes_.size());
    for (const size_t field : {size_t{0}, value_count, size_t{0}}) append_size(bytes_, field);
    bytes_ += static_cast<char>(name.size());
    bytes_ += name;
    values_start_ = bytes_.size();
}

void RecordWriter::end_values() { overwrite_size(bytes_, open_records_.back() + 8, bytes_.size() - values_start_); }

void RecordWriter::end_record() {
    overwrite_size(bytes_, open_records_.back(), bytes_.size());
    open_records_.pop_back();
}

void RecordWriter::close() {
    bytes_.append(kEmptyRecordSize, '\0');
    end_record();
}

void RecordWriter::put(char letter) { append(bytes_ += 'C', letter); }
void RecordWriter::put(int32_t value) { append(bytes_ += 'I', value); }
void RecordWriter::put(int64_t value) { append(bytes_ += 'L', value); }
void RecordWriter::put(double value) { append(bytes_ += 'D', value); }
void RecordWriter::put(const std::vector<int32_t>& values) { append_array(bytes_, 'i', values); }
void RecordWriter::put(const std::vector<int64_t>& values) { append_array(bytes_, 'l', values); }
void RecordWriter::put(const std::vector<float>& values) { append_array(bytes_, 'f', values); }
void RecordWriter::put(const std::vector<double>& values) { append_array(bytes_, 'd', values); }

void RecordWriter::put(std::string_view text) {
    append_size(bytes_ += 'S', text.size());
    bytes_ += text;
}

void RecordWriter::add_identity() {
    begin("FileId", 1);
    append_size(bytes_ += 'R', kFileId.size());
    bytes_ += kFileId;
    end_values();
    end_record();
    add("CreationTime", kCreationTime);
}

std::string RecordWriter::finish() {
    bytes_.append(kEmptyRecordSize, '\0');
    bytes_ += kFooterCode;
    bytes_.append(4, '\0');
    bytes_.append(16 - bytes_.size() % 16, '\0');
    append(bytes_, kVersion);
    bytes_.append(120, '\0');
    bytes_ += kFooterMagic;
    return std::move(bytes_);
}

}  // namespace supple::fbx
