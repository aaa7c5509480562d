// Draws a crowd that the GPU deforms. Each further model and rig is a lower mesh, for those further away, in another
// colour. Characters turn grey as their quality level falls.
#include <charconv>
#include <chrono>
#include <cstdio>
#include <deque>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <random>

#include "herd.h"
#include "window.h"

namespace crowd {
namespace {

constexpr const char* kUsage = "usage: crowd ANIM MODEL RIG [MODEL RIG ...] [--count N] [--png FILE] [--frames N]\n";
constexpr float kFieldOfView = 0.62F, kSpacing = 1.15F;
// A lower mesh is used once it has a vertex for every so many square pixels of the character's height.
constexpr float kPixelsForVertex = 14;

struct Arguments {
    std::vector<std::string> files;
    std::string png;
    size_t count = 300, frames = 0;  // no frames is until the window is closed
};

bool read(std::span<char*> words, Arguments& arguments) {
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string_view word = words[i];
        if (!word.starts_with("--")) {
            arguments.files.emplace_back(word);
            continue;
        }
        if (++i == words.size()) return false;
        const std::string_view value = words[i];
        size_t* number = word == "--count" ? &arguments.count : (word == "--frames" ? &arguments.frames : nullptr);
        if (word == "--png") {
            arguments.png = value;
        } else if (number == nullptr || std::from_chars(value.begin(), value.end(), *number).ptr != value.end()) {
            return false;
        }
    }
    return arguments.files.size() >= 3 && arguments.files.size() % 2 == 1 && arguments.count > 0 &&
           arguments.count <= 100'000;
}

// In a wedge that widens away from the camera, and a little past the edges of its view.
void place_crowd(const compute::Device& device, size_t count, std::deque<Herd>& herds) {
    const glm::vec3 eye(0, 2.1F, 3.6F);
    const float aspect = static_cast<float>(Canvas::kSize.width) / Canvas::kSize.height;
    const glm::mat4 camera = glm::scale(glm::mat4(1), {1, -1, 1}) *
                             glm::perspectiveRH_ZO(kFieldOfView, aspect, 0.1F, 1000.0F) *
                             glm::lookAt(eye, {0, 0.55F, -1.6F}, {0, 1, 0});
    std::vector<std::vector<Member>> members(herds.size());
    std::mt19937 random(1);
    const auto share = [&] { return static_cast<float>(random() % 1000) / 1000; };
    for (size_t placed = 0, row = 0; placed < count; ++row) {
        const size_t across = 5 + row * 3 / 2;
        for (size_t i = 0; i < across && placed < count; ++i, ++placed) {
            const glm::vec3 place(static_cast<float>(i) - static_cast<float>(across - 1) / 2 + 0.4F * share() - 0.2F, 0,
                                  -static_cast<float>(row) - 0.3F * share());
            const float pixels = Canvas::kSize.height / kFieldOfView / glm::distance(eye, kSpacing * place);
            size_t herd = herds.size() - 1;
            while (herd > 0 && kPixelsForVertex * static_cast<float>(herds[herd].vertex_count()) < pixels * pixels)
                --herd;
            members[herd].push_back({kSpacing * place, 1.6F * share() - 0.8F, share(), pixels});
        }
    }
    const glm::vec4 colours[] = {{0.95F, 0.45F, 0.12F, 1}, {0.1F, 0.45F, 0.95F, 1}, {0.1F, 0.7F, 0.4F, 1}};
    for (size_t herd = 0; herd < herds.size(); ++herd) {
        std::printf("%zu characters of %zu vertices\n", members[herd].size(), herds[herd].vertex_count());
        herds[herd].start(device, std::move(members[herd]),
                          {camera, colours[herd % 3], {-0.45F, 0.6F, 0.66F, 0}, {0, 1, 0, 0}});
    }
}

bool run(const Arguments& arguments) {
    const bool has_window = arguments.png.empty();
    const compute::Device device({true, has_window ? Window::extensions() : std::vector<const char*>()});
    std::deque<Herd> herds;
    for (size_t i = 1; i < arguments.files.size(); i += 2)
        herds.emplace_back(arguments.files[i], arguments.files[i + 1], arguments.files[0]);
    place_crowd(device, arguments.count, herds);
    const Canvas canvas(device);
    std::optional<Window> window;
    if (has_window) window.emplace(device);

    const auto start = std::chrono::steady_clock::now();
    const size_t frames = arguments.frames > 0 ? arguments.frames : (has_window ? SIZE_MAX : 1);
    size_t shown = 0;
    for (size_t frame = 0; frame < frames; ++frame) {
        const std::chrono::duration<double> so_far = std::chrono::steady_clock::now() - start;
        device.run([&](VkCommandBuffer commands) {
            shown = 0;
            for (Herd& herd : herds)
                shown += herd.deform(commands, has_window ? so_far.count() : static_cast<double>(frame) / 30);
            device.barrier(commands);
            canvas.begin(commands);
            for (const Herd& herd : herds) herd.draw(commands, canvas);
            canvas.end(commands);
        });
        if (window && !window->show(canvas)) break;
    }
    if (!has_window) canvas.write_png(arguments.png);
    std::printf("Drew the %zu in view on %s.\n", shown, device.name().c_str());
    return device.complaints() == 0;
}

}  // namespace
}  // namespace crowd

int main(int argc, char** argv) {
    crowd::Arguments arguments;
    if (!crowd::read({argv + 1, argv + argc}, arguments)) {
        std::fputs(crowd::kUsage, stderr);
        return 2;
    }
    try {
        return crowd::run(arguments) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
