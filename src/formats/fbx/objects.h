#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/fbx/document.h"
#include "scene/math.h"

namespace supple::fbx {

// The Properties70 of a record, over the defaults of its class.
class Properties {
public:
    Properties(const Document& document, const Record* owner, const Properties* defaults = nullptr);

    bool has(std::string_view name) const { return find(name) != nullptr; }
    double real(std::string_view name, double otherwise) const;
    int64_t integer(std::string_view name, int64_t otherwise) const;
    // An integer from 0 to count - 1.
    int choice(std::string_view name, int count, int otherwise) const;
    glm::dvec3 vector(std::string_view name, double otherwise = 0) const;
    std::string text(std::string_view name) const;
    // Those that a user added, and that hold one number.
    std::vector<std::string_view> user_numbers() const;

private:
    const Record* find(std::string_view name) const;
    const Record* find_scalar(std::string_view name) const;

    const Document* document_;
    const Properties* defaults_;
    std::map<std::string_view, const Record*> records_;
};

struct Object;

struct Link {
    const Object* object;
    std::string_view property;  // of the link's destination; empty for the object itself
};

struct Object {
    const Record& record;  // its name is the class, such as Model
    std::string name;
    std::string_view subclass;
    Properties properties;
    std::vector<Link> sources, destinations;  // in the file's order
    bool is_at_root = false, has_lost_destination = false;

    // An empty subclass stands for any.
    bool is(std::string_view class_name, std::string_view subclass_name = "") const {
        return record.name == class_name && (subclass_name.empty() || subclass == subclass_name);
    }
    // Those that are linked to the object itself.
    std::vector<const Object*> sources_of(std::string_view class_name, std::string_view subclass_name = "") const;
};

// The objects of a 7.x document and the links between them. Throws Error.
class Objects {
public:
    explicit Objects(const Document& document);
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;

    const std::deque<Object>& all() const { return objects_; }
    const Object* find(int64_t id) const;
    // Links with an end that the file does not hold.
    size_t lost_link_count() const { return lost_link_count_; }

private:
    void add(const Document& document, const Record& record);
    void link(const Document& document, const Record& record);

    std::map<std::string, Properties, std::less<>> defaults_;
    std::deque<Object> objects_;
    std::map<int64_t, Object*> by_id_;
    int64_t root_id_ = 0;
    size_t lost_link_count_ = 0;
};

// Where objects went in a scene's nodes or curves.
using ObjectIndex = std::unordered_map<const Object*, uint32_t>;

}  // namespace supple::fbx
