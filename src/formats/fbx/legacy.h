#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "formats/fbx/document.h"

// Rewrites the records of FBX 6100 as those of 7.x, so that one reader serves both.
namespace supple::fbx {

// The objects and connections of the new tree, as they are made. New records report the place of an old one.
class Upgrade {
public:
    Upgrade(const Document& old, std::deque<std::string>& storage) : document(old), storage_(storage) {}

    static Value integer(int64_t number);
    static Value real(double number);
    Value text(std::string bytes);
    template <class Number>
    Record array(const Record& place, std::string_view name, const std::vector<Number>& numbers);
    static Record property(const Record& place, std::string_view name, const Value& value);

    // `name` is without its class. Returns the new object's number.
    int64_t add(const Record& place, std::string_view class_name, std::string_view name, std::string_view subclass,
                std::vector<Record> children = {});
    void connect(const Record& place, int64_t source, int64_t destination, std::string_view property_name = "");

    const Document& document;
    Record objects{"Objects"}, connections{"Connections"};
    std::map<std::string_view, int64_t> ids;  // by the old name, with its class
    // Blend shape channels, by the number of their model and their own name.
    std::map<std::pair<int64_t, std::string_view>, int64_t> shape_channels;

private:
    std::deque<std::string>& storage_;
};

// The new records point into `storage` and into the document's bytes. Both throw Error.
Record upgrade_records(const Document& document, Record root, std::deque<std::string>& storage);
void upgrade_take(Upgrade& upgrade, const Record& take);

}  // namespace supple::fbx
