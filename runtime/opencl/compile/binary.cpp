#include "runtime/opencl/compile/binary.h"

#include <nlohmann/json.hpp>

#include "runtime/host/cache.h"

namespace heddle::opencl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, name, type, qualifiers, access, space, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature, name, parameters, required_size, attributes, tells_arguments,
                                   local_alignment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Binary, type, units, kernels, compiler, log)

namespace {

std::string heading_of(std::string_view body) {
  return "heddle " HEDDLE_VERSION " OpenCL binary " + hash_of(body) + '\n';
}

}  // namespace

std::string Binary::serialize() const {
  const std::string body =
      nlohmann::json(*this).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return heading_of(body) + body;
}

std::optional<Binary> Binary::parse(std::string_view bytes) {
  const std::string_view body = bytes.substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(heading_of(body))) return std::nullopt;
  try {
    return nlohmann::json::parse(body).get<Binary>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace heddle::opencl
