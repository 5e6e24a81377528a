#pragma once

// Eigen, for linear algebra on the host. Its vector code adds in an order that depends on the processor, so that is
// off. Its namespace is renamed, or the linker could put a host program's own vectorised copies in place of these.
#define EIGEN_DONT_VECTORIZE
#define Eigen facet_eigen
#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#undef Eigen

#include <array>

namespace facet {

namespace Eigen = ::facet_eigen;

inline Eigen::Vector3d ToEigen(const std::array<double, 3>& a) { return {a[0], a[1], a[2]}; }
inline std::array<double, 3> ToArray(const Eigen::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

}  // namespace facet
