#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace supple::fbx {

// Builds a binary FBX file, record by record.
class RecordWriter {
public:
    static constexpr int32_t kVersion = 7400;

    RecordWriter();

    // The records that follow are its children, until close().
    template <class... Values>
    void open(std::string_view name, const Values&... values) {
        begin(name, sizeof...(values));
        (put(values), ...);
        end_values();
    }
    void close();

    // A record without children.
    template <class... Values>
    void add(std::string_view name, const Values&... values) {
        open(name, values...);
        end_record();
    }

    // FileId and CreationTime, which Autodesk's reader checks against the footer.
    void add_identity();
    // The whole file. Its offsets are wrong if it has more than 4 GB.
    std::string finish();

private:
    void begin(std::string_view name, size_t value_count);
    void end_values();
    void end_record();

    void put(char letter);
    void put(int32_t value);
    void put(int64_t value);
    void put(double value);
    void put(std::string_view text);
    void put(const std::vector<int32_t>& values);
    void put(const std::vector<int64_t>& values);
    void put(const std::vector<float>& values);
    void put(const std::vector<double>& values);

    std::string bytes_;
    std::vector<size_t> open_records_;
    size_t values_start_ = 0;
};

}  // namespace supple::fbx
