#include <gtest/gtest.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <random>

#include "kernels/executor/arena.h"
#include "kernels/math/scalar_math.h"
#include "kernels/math/sixteen.h"
#include "kernels/math/symmetric3.h"

namespace facet {
namespace {

TEST(ScalarMath, KeepsItsStatedErrors) {
  for (int i = 0; i <= 1000; ++i) {
    const float x = -0.08f * i, cosine = 0.002f * i - 1;
    EXPECT_NEAR(Exp(x) / std::exp(double{x}), 1, 1e-6 - 1e-7 * x) << x;
    EXPECT_NEAR(Log(std::pow(1.37, i - 500)), std::log(1.37) * (i - 500), 1e-9);
    EXPECT_NEAR(DegreesBetweenLines(cosine), std::acos(Min(std::abs(double{cosine}), 1.)) * 180 / kPi, 0.005);
    EXPECT_NEAR(CosDegrees(0.09 * i), std::cos(0.09 * i * kPi / 180), 1e-6);
  }
}

template <class T>
void ExpectEigenMatches(double tolerance) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  const Eigen::Vector3d spectra[] = {{1, 2, 3}, {0, 1, 1}, {0, 0, 1}, {1, 1, 1}, {1e-4, 0.3, 1}, {0, 0, 0}};
  for (int trial = 0; trial < 600; ++trial) {
    const Eigen::Matrix3d turn = Eigen::Quaterniond(normal(random), normal(random), normal(random), normal(random))
                                     .normalized()
                                     .toRotationMatrix();
    const double size = std::pow(10, trial % 17 - 8);
    const Eigen::Vector3d expected = spectra[trial % 6] * size;
    const Eigen::Matrix3d m = turn * expected.asDiagonal() * turn.transpose();
    const auto matrix = Symmetric3<double>{m(0, 0), m(1, 1), m(2, 2), m(0, 1), m(0, 2), m(1, 2)}.As<T>();
    const Spectrum<T> values = Eigenvalues(matrix);
    EXPECT_NEAR(values.smallest, expected[0], tolerance * size);
    EXPECT_NEAR(values.middle, expected[1], tolerance * size);
    EXPECT_NEAR(values.largest, expected[2], tolerance * size);
    for (const T value : {values.smallest, values.largest}) {
      const Vec3<T> vector = Eigenvector(matrix, value);
      EXPECT_NEAR(Norm(vector), 1, 1e-5);
      EXPECT_LE(Norm(matrix * vector - vector * value), 2 * tolerance * size) << trial;
    }
  }
}

// A repeated eigenvalue is found to about the square root of the precision.
TEST(Symmetric3, DecomposesFloats) { ExpectEigenMatches<float>(1e-3); }
TEST(Symmetric3, DecomposesDoubles) { ExpectEigenMatches<double>(1e-7); }

TEST(Sixteen, RanksAsSortingDoes) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    float values[16];
    for (float& value : values) value = static_cast<float>(random() % 9);
    const float found = RankOf16(values, trial % 16);
    std::ranges::sort(values);
    EXPECT_EQ(found, values[trial % 16]);
  }
}

class CountingMemory : public std::pmr::memory_resource {
 public:
  int allocations = 0;

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    ++allocations;
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

TEST(Arena, StopsAllocatingOnceWarmAndGivesBackWhatIsOversize) {
  CountingMemory memory;
  MemoryBudget budget(&memory, 64 << 20);
  Arena arena(&budget);
  const auto frame = [&](std::size_t bytes) {
    for (int i = 0; i < 5 && bytes > 0; ++i) std::fill_n(static_cast<char*>(arena.Allocate(bytes)), bytes, 1);
    arena.Reset({.usual = 8 << 20, .most = 32 << 20});
  };
  frame(1 << 20), frame(1 << 20);
  int warm = memory.allocations;
  frame(1 << 20), frame(1000), frame(0), frame(1'100'000);
  EXPECT_EQ(memory.allocations, warm);

  for (const std::size_t small : {1000, 0}) {
    frame(4 << 20), frame(4 << 20);
    warm = memory.allocations;
    frame(4 << 20), frame(3 << 20);
    EXPECT_EQ(memory.allocations, warm);
    frame(small);
    EXPECT_EQ(budget.in_use(), 0);
  }

  frame(8 << 20), frame(8 << 20);
  EXPECT_EQ(budget.in_use(), 0);
  EXPECT_THROW(arena.Allocate(65 << 20), OutOfMemory);
  EXPECT_EQ(budget.in_use(), 0);
}

}  // namespace
}  // namespace facet
