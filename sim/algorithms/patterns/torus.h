// All-reduces for a torus. Members are in row-major order, with the first dimension varying fastest.
#pragma once

#include <vector>

#include "sim/schedule/pattern.h"

namespace collsim {

/// A ring reduce-scatter along each dimension in turn, on ever less data, and then all-gathers back (Jain and
/// Sabharwal, 2010).
Pattern bucket_all_reduce(const std::vector<int>& dimensions);

/// Halving and doubling with partners 1, 1, 3, 5, 11, ... places away, left and right by turns, which keeps them nearer
/// than 1, 2, 4, 8, 16 (De Sensi, Bonato, Saam and Hoefler, 2024). Every dimension is a power of two.
Pattern swing_all_reduce(const std::vector<int>& dimensions);

}  // namespace collsim
