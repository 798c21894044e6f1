// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <vector>

namespace gr::covsense::kernel::simd {

//! Floats in the widest vector. Rows are padded to multiples of it.
constexpr int widest = 16;

template <class T>
struct aligned_allocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{ widest * sizeof(float) };

    aligned_allocator() = default;
    template <class U>
    aligned_allocator(const aligned_allocator<U>&)
    {
    }
    T* allocate(std::size_t n)
    {
        return static_cast<T*>(::operator new(n * sizeof(T), alignment));
    }
    void deallocate(T* p, std::size_t) { ::operator delete(p, alignment); }
    bool operator==(const aligned_allocator&) const { return true; }
    bool operator!=(const aligned_allocator&) const { return false; }
};

template <class T>
using buffer = std::vector<T, aligned_allocator<T>>;

} // namespace gr::covsense::kernel::simd
