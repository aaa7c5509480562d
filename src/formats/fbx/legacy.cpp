#include "formats/fbx/legacy.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "formats/fbx/binary_layout.h"
#include "formats/fbx/conventions.h"
#include "formats/fbx/words.h"

namespace supple::fbx {
namespace {

constexpr int64_t kScene = 0, kLost = -1;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

Record* find_in(Record& record, std::string_view name) {
    const auto found = std::ranges::find(record.children, name, &Record::name);
    return found == record.children.end() ? nullptr : &*found;
}

class ObjectUpgrade {
public:
    explicit ObjectUpgrade(Upgrade& upgrade) : upgrade_(upgrade), document_(upgrade.document) {}

    // Lists of numbers become arrays, and properties gain a label.
    void upgrade_contents(Record& owner) {
        for (Record& record : owner.children) {
            if (record.name == "Properties60") {
                record.name = "Properties70";
                for (Record& entry : record.children)
                    if (entry.values.size() >= 2) entry.values.insert(entry.values.begin() + 2, Value());
            } else if (is_one_of(record.name, {"Shape", "PoseNode"})) {
                upgrade_contents(record);
            } else if (is_one_of(record.name, {"Vertices", "PolygonVertexIndex", "Indexes", "Weights", "BlendWeights",
                                               "Transform", "TransformLink", "Matrix"})) {
                std::vector<double> numbers(record.values.size());
                for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = document_.real(record, i);
                record = upgrade_.array(record, record.name, numbers);
            }
        }
    }

    void add(Record& old) {
        if (old.values.size() < 2) {
            if (is_one_of(old.name, {"Model", "Geometry", "Deformer"})) document_.fail(old, "lacks its name or type");
            return;
        }
        upgrade_contents(old);
        const auto id = static_cast<int64_t>(upgrade_.objects.children.size()) + 1;
        if (!upgrade_.ids.emplace(old.values[0].bytes, id).second &&
            is_one_of(old.name, {"Model", "Geometry", "Deformer"}))
            document_.fail(old, "has the name of another object, and this version links objects by name");
        upgrade_.objects.children.push_back(
            {old.name, old.offset, {Upgrade::integer(id), old.values[0], old.values[1]}});
        if (old.values[1].bytes == "Mesh") add_mesh(old, id);
        upgrade_.objects.children[id - 1].children = std::move(old.children);
    }

    void link(const Record& old) {
        const std::string kind = document_.text(old);
        if (is_one_of(kind, {"OP", "PO", "PP"})) return;
        if (kind != "OO" || old.values.size() < 3) document_.fail(old, "is no kind of connection");
        const int64_t source = id_of(old.values[1]);
        int64_t destination = id_of(old.values[2]);
        if (source > 0 && geometries_.contains(destination) && upgrade_.objects.children[source - 1].name == "Deformer")
            destination = geometries_[destination];
        upgrade_.connect(old, source, destination);
    }

    // Once all objects have their numbers.
    void resolve_names() {
        for (const auto& [model, attribute] : instances_) {
            const auto geometry = attributes_.find(attribute.values[0].bytes);
            if (geometry == attributes_.end()) continue;
            geometries_[model] = geometry->second;
            upgrade_.connect(attribute, geometry->second, model);
        }
        for (Record& object : upgrade_.objects.children) {
            if (object.name != "Pose") continue;
            for (Record& entry : object.children) {
                Record* node = find_in(entry, "Node");
                if (node != nullptr && !node->values.empty()) node->values = {Upgrade::integer(id_of(node->values[0]))};
            }
        }
    }

private:
    int64_t id_of(const Value& name) const {
        for (const auto* index : {&std::as_const(upgrade_.ids), &attributes_})
            if (const auto found = index->find(name.bytes); found != index->end()) return found->second;
        const bool is_scene =
            name.bytes == "Model::Scene" || name.bytes == fmt::format("Scene{}Model", kClassSeparator);
        return is_scene ? kScene : kLost;
    }

    // A model holds its own mesh, or names the one that another holds.
    void add_mesh(Record& old, int64_t id) {
        const Record* attribute = old.find("NodeAttributeName");
        if (attribute != nullptr && attribute->values.empty()) attribute = nullptr;
        int64_t geometry = id;
        if (old.name == "Model" && old.find("Vertices") == nullptr) {
            if (attribute != nullptr) instances_.emplace_back(id, *attribute);
            return;
        }
        if (old.name == "Model") {
            std::vector<Record> arrays;
            for (const Record& record : old.children)
                if (is_one_of(record.name, {"Vertices", "PolygonVertexIndex"})) arrays.push_back(record);
            geometry = geometries_[id] = upgrade_.add(old, "Geometry", "", "Mesh", std::move(arrays));
            upgrade_.connect(old, geometry, id);
            if (attribute != nullptr) attributes_.emplace(attribute->values[0].bytes, geometry);
        }
        add_shapes(old, id, geometry);
    }

    // A shape's percentage is a property of its model, under the shape's name.
    void add_shapes(Record& old, int64_t model, int64_t geometry) {
        if (old.find("Shape") == nullptr) return;
        std::map<std::string_view, Value> percents;
        if (const Record* properties = old.find("Properties70"))
            for (const Record& entry : properties->children)
                if (entry.values.size() > 4) percents[entry.values[0].bytes] = entry.values[4];
        const int64_t deformer = upgrade_.add(old, "Deformer", "", "BlendShape");
        upgrade_.connect(old, deformer, geometry);
        for (Record& shape : old.children) {
            if (shape.name != "Shape") continue;
            if (shape.values.empty()) document_.fail(shape, "has no name");
            const std::string_view name = shape.values[0].bytes;
            const Value percent = percents.contains(name) ? percents[name] : Upgrade::real(0);
            const int64_t channel = upgrade_.add(shape, "Deformer", name, "BlendShapeChannel",
                                                 {{"DeformPercent", shape.offset, {percent}}});
            upgrade_.shape_channels[{model, name}] = channel;
            upgrade_.connect(shape, channel, deformer);
            upgrade_.connect(shape, upgrade_.add(shape, "Geometry", name, "Shape", std::move(shape.children)), channel);
        }
    }

    Upgrade& upgrade_;
    const Document& document_;
    std::map<int64_t, int64_t> geometries_;           // by their models
    std::map<std::string_view, int64_t> attributes_;  // geometries, by the names that instances call them
    std::vector<std::pair<int64_t, Record>> instances_;
};

// Some exporters give the rate only in a section that is older still.
void add_frame_rate(const Record& root, Record& settings) {
    const Record* stated = root.find_below({"Version5", "Settings", "FrameRate"});
    Record* properties = find_in(settings, "Properties70");
    if (stated == nullptr || stated->values.empty() || properties == nullptr) return;
    const Value& value = stated->values[0];
    // Of two properties with one name, the later counts.
    properties->children.insert(
        properties->children.begin(),
        {Upgrade::property(*stated, "TimeMode", Upgrade::integer(kCustomTimeMode)),
         Upgrade::property(
             *stated, "CustomFrameRate",
             Upgrade::real(value.kind == Value::Kind::kText ? parse_word(value.bytes).real : value.real))});
}

}  // namespace

Value Upgrade::integer(int64_t number) {
    return {.kind = Value::Kind::kInteger, .integer = number, .real = static_cast<double>(number)};
}

Value Upgrade::real(double number) { return {.kind = Value::Kind::kReal, .real = number}; }

Value Upgrade::text(std::string bytes) { return {.bytes = storage_.emplace_back(std::move(bytes))}; }

template <class Number>
Record Upgrade::array(const Record& place, std::string_view name, const std::vector<Number>& numbers) {
    std::string& bytes = storage_.emplace_back(numbers.size() * sizeof(Number), '\0');
    if (!numbers.empty()) std::memcpy(bytes.data(), numbers.data(), bytes.size());
    if (document.is_big_endian())
        for (auto at = bytes.begin(); at != bytes.end(); at += sizeof(Number)) std::reverse(at, at + sizeof(Number));
    const char element = (std::is_integral_v<Number> ? "il" : "fd")[sizeof(Number) / 8];
    return {name, place.offset, {{Value::Kind::kArray, element, static_cast<int64_t>(numbers.size()), 0, bytes}}};
}

template Record Upgrade::array(const Record&, std::string_view, const std::vector<int32_t>&);
template Record Upgrade::array(const Record&, std::string_view, const std::vector<int64_t>&);
template Record Upgrade::array(const Record&, std::string_view, const std::vector<float>&);

Record Upgrade::property(const Record& place, std::string_view name, const Value& value) {
    return {"P", place.offset, {{.bytes = name}, {}, {}, {}, value}};
}

int64_t Upgrade::add(const Record& place, std::string_view class_name, std::string_view name, std::string_view subclass,
                     std::vector<Record> children) {
    document.spend(place.offset, 1024);
    const auto id = static_cast<int64_t>(objects.children.size()) + 1;
    const Value label = text(fmt::format("{}{}", document.is_binary() ? "" : "::", name));
    objects.children.push_back(
        {class_name, place.offset, {integer(id), label, {.bytes = subclass}}, std::move(children)});
    return id;
}

void Upgrade::connect(const Record& place, int64_t source, int64_t destination, std::string_view property_name) {
    const Value kind{.bytes = property_name.empty() ? "OO" : "OP"};
    connections.children.push_back(
        {"C", place.offset, {kind, integer(source), integer(destination), {.bytes = property_name}}});
}

Record upgrade_records(const Document& document, Record root, std::deque<std::string>& storage) {
    for (const std::string_view name : {"Objects", "Connections", "Takes"}) document.section(root, name);
    Upgrade upgrade(document, storage);
    ObjectUpgrade objects(upgrade);
    Record result;
    for (Record& old : find_in(root, "Objects")->children) {
        if (old.name != "GlobalSettings") {
            objects.add(old);
            continue;
        }
        objects.upgrade_contents(old);
        add_frame_rate(root, old);
        result.children.push_back(std::move(old));
    }
    objects.resolve_names();
    for (const Record& old : root.find("Connections")->children) objects.link(old);
    for (Record& take : find_in(root, "Takes")->children) {
        if (take.name != "Take") continue;
        upgrade_take(upgrade, take);
        std::erase_if(take.children, [](const Record& record) { return record.name != "LocalTime"; });
    }
    result.children.push_back(std::move(*find_in(root, "Takes")));
    result.children.push_back(std::move(upgrade.objects));
    result.children.push_back(std::move(upgrade.connections));
    return result;
}

}  // namespace supple::fbx
