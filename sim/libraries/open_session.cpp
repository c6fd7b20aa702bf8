#include "sim/libraries/open_session.h"

#include "sim/libraries/hccl/session.h"
#include "sim/libraries/nccl/model/session.h"

namespace collsim {

std::unique_ptr<const Session> open_session(LibraryName library, const Order& order) {
  switch (library) {
    case LibraryName::nccl: return nccl::open_session(order);
    case LibraryName::hccl: return hccl::open_session(order);
    case LibraryName::ideal: break;
  }
  return nullptr;
}

}  // namespace collsim
