#include "runtime/cuda/registry.h"

#include <fmt/core.h>

#include <algorithm>

#include "ptx/link/names.h"
#include "runtime/cuda/properties.h"
#include "runtime/cuda/refusal.h"

namespace heddle::cuda {
namespace {

/// `user` is the kernel or variable for which it is wanted.
std::vector<runtime::PtxText> read_ptx(const Bundle& bundle, const model::Config& config,
                                       const std::string& user) {
  const cudaDeviceProp device = properties_of(config);
  std::vector<runtime::PtxText> texts;
  try {
    for (const runtime::EmbeddedCode& part : bundle.parts)
      std::ranges::move(part.ptx_for(10 * device.major + device.minor), std::back_inserter(texts));
  } catch (const std::runtime_error& error) {
    const bool lacks_ptx = dynamic_cast<const runtime::NoPtx*>(&error) != nullptr;
    throw Refusal(lacks_ptx ? cudaErrorNoKernelImageForDevice : cudaErrorInvalidKernelImage,
                  fmt::format("cannot load {}: {}", user, error.what()));
  }
  return texts;
}

void load(Bundle& bundle, runtime::Device& device, const std::string& user) {
  const std::vector<runtime::PtxText> texts = read_ptx(bundle, device.config(), user);
  std::deque<std::string> origins;
  std::vector<ptx::Unit> units;
  for (const runtime::PtxText& ptx : texts) {
    origins.push_back(texts.size() == 1 ? "the PTX of " + user
                                        : fmt::format("the PTX of unit {}", units.size() + 1));
    units.push_back({ptx.text, origins.back()});
    bundle.architecture = std::max(bundle.architecture, ptx.architecture);
  }
  bundle.module = &device.load(units, bundle.managed);
  bundle.open_to = nullptr;
}

}  // namespace

Image& Registry::add_image(const void* wrapper) {
  Image*& image = images_by_wrapper_[wrapper];
  if (image != nullptr) return *image;
  const runtime::EmbeddedCode code(wrapper);
  Bundle& bundle = bundle_for(code);
  image = &images_.emplace_back(Image{bundle, bundle.parts.size()});
  bundle.parts.push_back(code);
  return *image;
}

Bundle& Registry::bundle_for(const runtime::EmbeddedCode& code) {
  if (!code.is_relocatable()) return bundles_.emplace_back();
  const auto open = std::ranges::find(bundles_, code.owner(), &Bundle::open_to);
  return open != bundles_.end() ? *open : bundles_.emplace_back(Bundle{.parts = {}, .open_to = code.owner()});
}

void Registry::remove_image(const Image& image) {
  image.bundle.open_to = nullptr;  // another library may come to lie where this one did
  std::erase_if(images_by_wrapper_, [&](const auto& entry) { return entry.second == &image; });
}

void Registry::add_symbol(Image& image, const void* host_address, const char* name) {
  Symbol& symbol = symbols_[host_address];
  if (symbol.image != &image) functions_.erase(host_address);
  symbol = {&image, name};
}

void Registry::add_managed_pointer(Image& image, void** pointer, const char* name) {
  image.bundle.managed.push_back({name, image.unit});
  image.bundle.managed_pointers.emplace_back(pointer, name);
}

void Registry::set_managed_pointers(runtime::Device& device, Image& image) {
  for (const auto& [pointer, name] : std::exchange(image.bundle.managed_pointers, {})) {
    const std::optional<runtime::Region> region =
        Symbol{&image, name}.module(device).variable(name, image.unit);
    require(region.has_value(), "a managed variable is missing from the PTX", cudaErrorInvalidSymbol);
    *pointer = runtime::pointer_to(region->begin);
    add_symbol(image, *pointer, name.c_str());
  }
}

void Registry::manage_in_place(runtime::Device& device, const void* begin, const void* end) {
  const std::ranges::subrange inside(symbols_.lower_bound(begin), symbols_.lower_bound(end));
  for (const auto& [address, symbol] : inside) {
    Bundle& bundle = symbol.image->bundle;
    if (bundle.module == nullptr)
      bundle.managed.push_back({symbol.name, symbol.image->unit, runtime::address_of(address)});
  }
  // The host may read them at any time, so they need their initial values now.
  for (const auto& [address, symbol] : inside) symbol.module(device);
}

Function& Registry::function(runtime::Device& device, const void* host_address) {
  if (const auto known = functions_.find(host_address); known != functions_.end()) return known->second;
  if (const auto symbol = symbols_.find(host_address); symbol != symbols_.end()) {
    runtime::Module& module = symbol->second.module(device);
    const Image& image = *symbol->second.image;
    if (runtime::Kernel* kernel = module.kernel(symbol->second.name, image.unit)) {
      return functions_.emplace(host_address, Function{module, *kernel, image.bundle.architecture})
          .first->second;
    }
  }
  throw Refusal(cudaErrorInvalidDeviceFunction, "the pointer is not a __global__ function");
}

/// Early toolkits also took a variable's name. That is an error now, except for code that shows its age.
const Registry::Symbol* Registry::find_variable(const void* host_address) const {
  if (const auto symbol = symbols_.find(host_address); symbol != symbols_.end()) return &symbol->second;
  const std::string_view text = runtime::literal_at(host_address);
  for (const auto& [address, symbol] : symbols_) {
    if (symbol.image->has_texture_references && ptx::demangle(symbol.name) == text) return &symbol;
  }
  return nullptr;
}

runtime::Region Registry::variable(runtime::Device& device, const void* host_address) {
  if (const Symbol* symbol = find_variable(host_address)) {
    if (const auto region = symbol->module(device).variable(symbol->name, symbol->image->unit))
      return *region;
  }
  throw Refusal(cudaErrorInvalidSymbol,
                "the symbol is not a __device__ or __constant__ variable; pass the variable itself, not its "
                "name or address");
}

runtime::Module& Registry::Symbol::module(runtime::Device& device) const {
  if (image->bundle.module == nullptr) load(image->bundle, device, ptx::demangle(name));
  return *image->bundle.module;
}

}  // namespace heddle::cuda
