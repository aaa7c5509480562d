#include "formats/alembic/hierarchy.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "formats/alembic/bytes.h"
#include "formats/alembic/schemas.h"

namespace supple::alembic {
namespace {

constexpr size_t kMaxPathBytes = 65536;
constexpr size_t kMaxBytesOfAllPaths = size_t{512} << 20;

// An object as it is stored.
struct Node {
    std::string name, schema, instance_source;
    std::shared_ptr<const Xform> xform;
    std::shared_ptr<const Geometry> geometry;
    std::vector<Node> children;
    std::unordered_map<std::string, size_t> child_by_name;
};

class HierarchyReader {
public:
    explicit HierarchyReader(Store& store) : store_(store) {}

    Hierarchy read() {
        try {
            root_ = read_node(store_.root(), 0);
            objects_ = path_bytes_ = 0;
            place_children(root_, nullptr, false, 0);
        } catch (const Damage& damage) {
            const std::string place = path_.size() > 200 ? path_.substr(0, 200) + "..." : path_;
            throw Damage(fmt::format("{}, in {}", damage.what(), place.empty() ? "the top object" : printable(place)));
        }
        return std::move(hierarchy_);
    }

private:
    // Returns the length of the parent's path. After a throw, path_ is still that of the object at fault.
    size_t enter(const std::string& name, size_t depth) {
        const size_t parent_length = path_.size();
        path_.append("/").append(name);
        path_bytes_ += path_.size();
        if (depth >= kMaxDepth) throw Damage(fmt::format("objects or instances nest more than {} deep", kMaxDepth));
        if (++objects_ > kMaxObjects) throw Damage(fmt::format("there are more than {} objects", kMaxObjects));
        if (path_.size() > kMaxPathBytes || path_bytes_ > kMaxBytesOfAllPaths) throw Damage("the paths are too long");
        return parent_length;
    }

    Node read_node(const Object& object, size_t depth) {
        Node node{object.name, std::string(metadata_value(object.metadata, "schema"))};
        read_schema(object, node);
        for (const Object& child : store_.children(object)) {
            const size_t parent_length = enter(child.name, depth);
            node.child_by_name.emplace(child.name, node.children.size());
            node.children.push_back(read_node(child, depth + 1));
            path_.resize(parent_length);
        }
        return node;
    }

    void read_schema(const Object& object, Node& node) {
        const std::vector<Property> properties = store_.properties(object);
        const auto compound = [&](std::string_view name) {
            const auto found = std::ranges::find(properties, name, &Property::name);
            if (found == properties.end()) throw Damage(fmt::format("{} is missing", name));
            return store_.properties(*found);
        };
        const auto has = [&](std::string_view name) {
            return std::ranges::count(properties, name, &Property::name) > 0;
        };
        if (metadata_value(object.metadata, "isInstance") == "1" || (node.schema.empty() && has(".instanceSource"))) {
            node.instance_source = read_instance_source(properties);
        } else if (node.schema == kXformSchema) {
            node.xform = std::make_shared<Xform>(find_xform(store_, compound(".xform")));
        } else if (node.schema == kPolyMeshSchema || node.schema == kSubdivisionSchema) {
            node.geometry = std::make_shared<Geometry>(find_geometry(compound(".geom"), node.schema));
        } else if (has(".xform")) {
            throw Damage(fmt::format("a transform has the unknown schema \"{}\"", printable(node.schema)));
        }
    }

    // The digest of a string is not that of its stored bytes in every version, so it is not checked.
    std::string read_instance_source(const std::vector<Property>& properties) const {
        const auto source = store_.find(properties, ".instanceSource", ValueType::kString);
        const Block block = store_.values(source.value_or(Property()), 0);
        std::string path(store_.count(block, 1, kMaxPathBytes), '\0');
        store_.file().read_at(block.offset, path.data(), path.size());
        path.resize(std::min(path.size(), path.find('\0')));
        if (path.empty()) throw Damage("an instance names no source");
        return path;
    }

    Geometry find_geometry(const std::vector<Property>& properties, std::string_view schema) {
        const auto require = [&](std::string_view name, ValueType type, uint8_t extent) {
            const std::optional<Property> property = store_.find(properties, name, type);
            if (!property || property->extent != extent) throw Damage(fmt::format("{} is missing or malformed", name));
            store_.try_digest(*property);
            return *property;
        };
        return {schema == kSubdivisionSchema, require("P", ValueType::kFloat, 3),
                require(".faceCounts", ValueType::kInt32, 1), require(".faceIndices", ValueType::kInt32, 1)};
    }

    // A source's path may itself pass through instances.
    const Node& resolve(const Node& node, size_t depth) {
        // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): nodes live in the tree
        if (node.instance_source.empty()) return node;
        if (const auto known = sources_.find(&node); known != sources_.end()) return *known->second;
        if (depth >= kMaxDepth) throw Damage("an instance is its own source");
        const std::string& path = node.instance_source;
        const Node* source = &root_;
        for (size_t start = 0, end = 0; start < path.size(); start = end + 1) {
            end = std::min(path.find('/', start), path.size());
            if (end == start) continue;
            const auto child = source->child_by_name.find(path.substr(start, end - start));
            if (child == source->child_by_name.end()) {
                throw Damage(fmt::format("an instance's source, {}, does not exist", printable(path)));
            }
            source = &resolve(source->children[child->second], depth + 1);
        }
        return *(sources_[&node] = source);
    }

    void place_children(const Node& parent, const std::shared_ptr<const Placement>& above, bool in_instance,
                        size_t depth) {
        for (const Node& child : parent.children) {
            const size_t parent_length = enter(child.name, depth);
            const Node& node = resolve(child, 0);
            const bool is_instance = in_instance || &node != &child;
            if (!node.schema.empty()) ++hierarchy_.objects_by_schema[node.schema];
            if (node.geometry) hierarchy_.meshes.push_back({path_, is_instance, node.geometry, above});
            const auto placement = node.xform ? std::make_shared<const Placement>(Placement{node.xform, above}) : above;
            place_children(node, placement, is_instance, depth + 1);
            path_.resize(parent_length);
        }
    }

    Store& store_;
    Node root_;
    std::unordered_map<const Node*, const Node*> sources_;
    Hierarchy hierarchy_;
    std::string path_;
    size_t objects_ = 0, path_bytes_ = 0;
};

}  // namespace

Hierarchy read_hierarchy(Store& store) { return HierarchyReader(store).read(); }

}  // namespace supple::alembic
