#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "base/progress.h"
#include "dataset/dataset.h"
#include "scene/frame_range.h"

namespace supple {

// The files of a dataset, and how to read them.
struct DatasetSource {
    std::vector<std::filesystem::path> rigs;
    std::vector<std::pair<std::filesystem::path, std::filesystem::path>> clips;  // animation, cache
    FrameRange frames;                                                           // of every clip
    std::string take;                                                            // empty: each file's default
    std::string object;                                                          // empty: all meshes of each cache
    double metres_per_unit = 0;                                                  // of the rig; 0: the file's
    double frames_per_second = 0;                                                // 0: the files'
};

// Reads the rig and the poses, and pairs each cache with them. Throws Error for files that do not belong together.
Dataset open_dataset(const DatasetSource& source, Progress& progress);

}  // namespace supple
