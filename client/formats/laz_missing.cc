#include "client/formats/laz.h"
#include "client/formats/parsing.h"

namespace facet::formats {

Bytes UnpackLaz(const Bytes&, std::size_t, const LasFormat&, std::size_t) {
  Refuse(
      "this build has no LASzip, which LAZ files need. Run client/formats/add-laszip in the source tree, then build "
      "again");
}

}  // namespace facet::formats
