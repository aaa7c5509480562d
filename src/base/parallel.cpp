#include "base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <optional>

namespace supple {

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
    std::atomic<size_t> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;
    size_t failed_index = count;
    tbb::parallel_for(size_t{0}, std::min(count, thread_count()), [&](size_t) {
        for (size_t index = next++; index < count; index = next++) {
            try {
                work(index);
            } catch (...) {
                next = count;
                const std::lock_guard lock(mutex);
                if (index < failed_index) {
                    failed_index = index;
                    failure = std::current_exception();
                }
            }
        }
    });
    if (failure) std::rethrow_exception(failure);
}

void limit_threads(size_t count) {
    static std::optional<tbb::global_control> limit;
    limit.reset();
    if (count > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, count);
}

size_t thread_count() {
    return std::min(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
                    static_cast<size_t>(tbb::this_task_arena::max_concurrency()));
}

}  // namespace supple
