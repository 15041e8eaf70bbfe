#include "trajudge/io/plugins.hpp"

#include <dlfcn.h>

namespace trajudge::io {
namespace {

template <class Function>
Function* find_function(void* library, const char* name) {
  void* const symbol = dlsym(library, name);
  if (symbol == nullptr) throw Error("is no plugin; define TRAJUDGE_PLUGIN in one of its sources");
  return reinterpret_cast<Function*>(symbol);
}

void load_plugin(const std::filesystem::path& path, replay::Registries& registries) {
  // A bare name would be looked for among the system's libraries.
  void* const library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps this message for each thread.
  if (library == nullptr) throw Error(std::string("cannot be loaded: ") + dlerror());
  const std::string version = find_function<const char*()>(library, "trajudge_plugin_version")();
  if (version != replay::plugin_version) {
    throw Error("was built for trajudge " + version + ", and this is " + replay::plugin_version +
                "; build it again");
  }
  find_function<void(replay::Registries&)>(library, "trajudge_plugin")(registries);
}

}  // namespace

replay::Registries load_plugins(std::span<const std::filesystem::path> plugins) {
  replay::Registries registries;
  for (const std::filesystem::path& path : plugins) {
    try {
      load_plugin(path, registries);
    } catch (const Error& error) {
      throw Error(path.string() + ": " + error.what());
    }
  }
  return registries;
}

}  // namespace trajudge::io
