#pragma once

#include "learn/driver/driver.h"
#include "learn/network/shipping.h"

namespace supple::learn {

// A region's latents are the combinations of features that predict most of its deltas, the best first, so that the list
// can be cut anywhere.
ShippedNetwork ship_network(const Examples& examples, const Driver& driver, size_t region);

}  // namespace supple::learn
