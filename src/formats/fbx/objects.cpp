#include "formats/fbx/objects.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "formats/fbx/binary_layout.h"

namespace supple::fbx {
namespace {

// After a property's name, type, label and flags.
constexpr size_t kFirstValue = 4;
constexpr size_t kLongestName = 4096;

std::string without_class(const Document& document, const std::string& name) {
    if (document.is_binary()) return name.substr(0, name.find(kClassSeparator));
    const size_t separator = name.find("::");
    return separator == std::string::npos ? name : name.substr(separator + 2);
}

bool shapes_the_scene(std::string_view class_name) {
    return class_name == "Model" || class_name == "Geometry" || class_name == "Deformer" ||
           class_name.starts_with("Animation");
}

}  // namespace

Properties::Properties(const Document& document, const Record* owner, const Properties* defaults)
    : document_(&document), defaults_(defaults) {
    const Record* list = owner == nullptr ? nullptr : owner->find("Properties70");
    if (list == nullptr) return;
    for (const Record& record : list->children)
        if (!record.values.empty()) records_[record.values[0].bytes] = &record;
}

const Record* Properties::find(std::string_view name) const {
    const auto found = records_.find(name);
    if (found != records_.end()) return found->second;
    return defaults_ == nullptr ? nullptr : defaults_->find(name);
}

const Record* Properties::find_scalar(std::string_view name) const {
    const Record* record = find(name);
    // A third number would make them a value with its limits.
    if (record != nullptr && record->values.size() == kFirstValue + 2 &&
        record->values.back().kind != Value::Kind::kText)
        document_->fail(*record, "has two numbers where one belongs, as with a decimal comma");
    return record;
}

std::vector<std::string_view> Properties::user_numbers() const {
    constexpr std::string_view kTypes[] = {"Number",  "double", "Double", "float", "Float", "int",
                                           "Integer", "Short",  "bool",   "Bool",  "enum",  "Enum"};
    std::vector<std::string_view> names;
    for (const auto& [name, record] : records_) {
        const auto& values = record->values;
        if (values.size() > kFirstValue && values[kFirstValue - 1].bytes.find('U') != std::string_view::npos &&
            values[kFirstValue].kind != Value::Kind::kText && std::ranges::count(kTypes, values[1].bytes) > 0)
            names.push_back(name);
    }
    return names;
}

double Properties::real(std::string_view name, double otherwise) const {
    const Record* record = find_scalar(name);
    return record == nullptr ? otherwise : document_->real(*record, kFirstValue);
}

int64_t Properties::integer(std::string_view name, int64_t otherwise) const {
    const Record* record = find_scalar(name);
    return record == nullptr ? otherwise : document_->integer(*record, kFirstValue);
}

int Properties::choice(std::string_view name, int count, int otherwise) const {
    const int64_t value = integer(name, otherwise);
    if (value < 0 || value >= count)
        document_->fail(*find(name), fmt::format("is {}, and may be 0 to {}", value, count - 1));
    return static_cast<int>(value);
}

glm::dvec3 Properties::vector(std::string_view name, double otherwise) const {
    const Record* record = find(name);
    if (record == nullptr) return glm::dvec3(otherwise);
    if (record->values.size() > kFirstValue + 3)
        document_->fail(*record, "has more than three numbers, as with decimal commas");
    return {document_->real(*record, kFirstValue), document_->real(*record, kFirstValue + 1),
            document_->real(*record, kFirstValue + 2)};
}

std::string Properties::text(std::string_view name) const {
    const Record* record = find(name);
    return record == nullptr || record->values.size() <= kFirstValue ? "" : document_->text(*record, kFirstValue);
}

std::vector<const Object*> Object::sources_of(std::string_view class_name, std::string_view subclass_name) const {
    std::vector<const Object*> found;
    for (const Link& link : sources)
        if (link.property.empty() && link.object->is(class_name, subclass_name)) found.push_back(link.object);
    return found;
}

Objects::Objects(const Document& document) {
    const Record &objects = document.section(document.root(), "Objects"),
                 &connections = document.section(document.root(), "Connections");
    if (const Record* definitions = document.root().find("Definitions")) {
        for (const Record& type : definitions->children)
            if (type.name == "ObjectType")
                defaults_.emplace(document.text(type), Properties(document, type.find("PropertyTemplate")));
    }
    if (const Record* root = document.root().find_below({"Documents", "Document", "RootNode"}))
        root_id_ = document.integer(*root);
    for (const Record& record : objects.children) add(document, record);

    // A link that is written twice still counts once.
    std::set<std::tuple<int64_t, int64_t, std::string_view>> seen;
    for (const Record& record : connections.children) {
        const std::string kind = document.text(record);
        if (kind == "PO" || kind == "PP") continue;
        if (kind != "OO" && kind != "OP") document.fail(record, "is no kind of connection");
        const std::string_view property = kind == "OP" && record.values.size() > 3 ? record.values[3].bytes : "";
        if (seen.emplace(document.integer(record, 1), document.integer(record, 2), property).second)
            link(document, record);
    }
}

const Object* Objects::find(int64_t id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? nullptr : found->second;
}

void Objects::add(const Document& document, const Record& record) {
    const bool has_identity = record.values.size() >= 3 && record.values[0].kind == Value::Kind::kInteger;
    if (!has_identity && !shapes_the_scene(record.name)) return;
    const int64_t id = document.integer(record);
    const std::string name = without_class(document, document.text(record, 1));
    if (!has_identity) document.fail(record, "lacks its number, name or type");
    if (name.size() > kLongestName)
        document.fail(record, fmt::format("has a name of more than {} bytes", kLongestName));

    const auto defaults = defaults_.find(record.name);
    objects_.push_back({record, name, record.values[2].bytes,
                        Properties(document, &record, defaults == defaults_.end() ? nullptr : &defaults->second)});
    const auto [entry, is_new] = by_id_.emplace(id, &objects_.back());
    if (!is_new && (shapes_the_scene(record.name) || shapes_the_scene(entry->second->record.name)))
        document.fail(record, fmt::format("has the number {}, as another object does", id));
}

void Objects::link(const Document& document, const Record& record) {
    const int64_t destination_id = document.integer(record, 2);
    const auto source = by_id_.find(document.integer(record, 1)), destination = by_id_.find(destination_id);
    const bool to_property = record.values[0].bytes == "OP";
    if (to_property) document.text(record, 3);
    if (source != by_id_.end() && (destination_id == 0 || destination_id == root_id_)) {
        source->second->is_at_root = true;
    } else if (source == by_id_.end() || destination == by_id_.end()) {
        ++lost_link_count_;
        if (source != by_id_.end() && !to_property) source->second->has_lost_destination = true;
    } else {
        const std::string_view property = to_property ? record.values[3].bytes : "";
        source->second->destinations.push_back({destination->second, property});
        destination->second->sources.push_back({source->second, property});
    }
}

}  // namespace supple::fbx
