#pragma once

#include <cstddef>
#include <functional>

namespace supple {

// Calls work(0) to work(count - 1) on the allowed threads, starting them in order. If calls throw, the exception of
// the lowest index is rethrown, so that an error does not depend on the thread count.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

// Limits the threads of the whole process; 0 allows one a core.
void limit_threads(size_t count);
size_t thread_count();

}  // namespace supple
