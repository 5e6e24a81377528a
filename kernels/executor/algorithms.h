#pragma once

#include "kernels/executor/executor.h"

// Parallel patterns built on the executor's primitives. Each gives the same bytes on every back end.
// What they return is scratch memory.
namespace facet::FACET_BACKEND {

template <class T>
Span<T> Fill(Executor& executor, Span<T> values, T value) {
  executor.ForEach(values.size(), [=] FACET_KERNEL(Index i) { values[i] = value; });
  return values;
}

// Room for size_of(i) entries for each i below `count`, one after another.
struct Layout {
  Span<Index> begin;  // One more than `count`.
  Index total = 0;
};

// Waits for the executor.
template <class SizeOf>
Layout LayOut(Executor& executor, Index count, SizeOf size_of) {
  const auto begin = executor.Scratch<Index>(count + 1);
  const Index total = executor.Scan(
      count + 1, [=] FACET_KERNEL(Index i) -> Index { return i < count ? size_of(i) : 0; },
      [=] FACET_KERNEL(Index i, Index before, Index) { begin[i] = before; });
  return {begin, total};
}

// The indices below `count` for which keep(i) holds, rising. Waits for the executor.
template <class Predicate>
Span<Index> Select(Executor& executor, Index count, Predicate keep) {
  const auto kept = executor.Scratch<Index>(count);
  return kept.Slice(0, executor.Scan(count, keep, [=] FACET_KERNEL(Index i, Index before, Index size) {
    if (size != 0) kept[before] = i;
  }));
}

// make(i) for each i below `count`.
template <class T, class Make>
Span<T> Tabulate(Executor& executor, Index count, Make make) {
  const auto values = executor.Scratch<T>(count);
  executor.ForEach(count, [=] FACET_KERNEL(Index i) { values[i] = make(i); });
  return values;
}

// The first index of rising `values` that holds `value` or more.
template <class T>
FACET_KERNEL Index LowerBound(Span<T> values, T value) {
  Index low = 0;
  for (Index high = values.size(); low < high;) {
    const Index middle = low + (high - low) / 2;
    if (values[middle] < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Calls visit(g, i) for each i below `count`, where g is the last index at which rising `begin` holds i or less.
// The work is shared evenly however large one g's stretch is.
template <class Visit>
void ForEachInStretches(Executor& executor, Span<Index> begin, Index count, Visit visit) {
  constexpr Index kRun = Square(kLanes);
  executor.ForEachHeavy(CeilDiv(count, kRun), [=] FACET_KERNEL(Index run) {
    const Index end = Min((run + 1) * kRun, count);
    for (Index i = run * kRun, g = LowerBound(begin, i + 1) - 1; i < end; ++g) {
      for (const Index stop = g + 1 < begin.size() ? Min(begin[g + 1], end) : end; i < stop; ++i) visit(g, i);
    }
  });
}

// Group g is members[begin[g]] up to members[begin[g + 1]], rising.
struct Groups {
  Span<Index> members;
  Span<Index> begin;

  FACET_HD Index count() const { return begin.size() - 1; }
  FACET_KERNEL Span<Index> operator[](Index g) const { return members.Slice(begin[g], begin[g + 1] - begin[g]); }
};

// Groups the indices below `count` by key_of(i). A key of `keys` or more, such as kNone, is in no group.
template <class KeyOf>
Groups GroupBy(Executor& executor, Index count, Index keys, KeyOf key_of) {
  const Groups groups{executor.Scratch<Index>(count), executor.Scratch<Index>(keys + 1)};
  const ScratchScope scope(executor);
  const auto sorted = executor.Scratch<Index>(count);
  executor.ForEach(count, [=] FACET_KERNEL(Index i) {
    sorted[i] = Min<Index>(key_of(i), keys);
    groups.members[i] = i;
  });
  executor.SortByKey(sorted, groups.members, BitWidth(keys));
  executor.ForEach(keys + 1, [=] FACET_KERNEL(Index key) { groups.begin[key] = LowerBound(sorted, key); });
  return groups;
}

// For each group, a Sum that add(sum, group, member) has taken every member into. Sum starts as {} and has +=.
// The order is fixed: runs of members first, then the runs, so one large group does not fall to one thread.
template <class Sum, class Add>
Span<Sum> SumGroups(Executor& executor, Groups groups, Add add) {
  const Index length = Subranges::kMost * (groups.members.size() < (1 << 15) ? 1 : 8);
  const auto sums = executor.Scratch<Sum>(groups.count());
  const ScratchScope scope(executor);
  // Each run that lies wholly in one group is summed here.
  const auto runs = executor.Scratch<Sum>(groups.members.size() / length);
  executor.SumRanges(
      runs,
      [=] FACET_KERNEL(Index run) {
        const Index g = LowerBound(groups.begin, run * length + 1) - 1, end = (run + 1) * length;
        return g < groups.count() && end <= groups.begin[g + 1] ? Range{run * length, end, g} : Range{};
      },
      [=] FACET_KERNEL(Sum & sum, Index g, Index i) { add(sum, g, groups.members[i]); });
  // A group's items are its members before those runs, its members after them, and the runs.
  const auto runs_of = [=] FACET_KERNEL(Index g) {
    const Index shift = LowestBit(length), first = (groups.begin[g] + length - 1) >> shift;
    return Range{first, Max(groups.begin[g + 1] >> shift, first)};
  };
  executor.SumRanges(
      sums,
      [=] FACET_KERNEL(Index g) {
        const Range own = runs_of(g);
        return Range{groups.begin[g], groups.begin[g + 1] - (own.end - own.first) * (length - 1), g};
      },
      [=] FACET_KERNEL(Sum & sum, Index g, Index item) {
        const Range own = runs_of(g);
        const Index i = item < own.first * length ? item : item + (own.end - own.first) * length;
        if (i < groups.begin[g + 1]) {
          add(sum, g, groups.members[i]);
        } else {
          sum += runs[own.first + (i - groups.begin[g + 1])];
        }
      });
  return sums;
}

}  // namespace facet::FACET_BACKEND
