// Makes Intel's Vulkan driver see one GPU, whose PCI id is in the variable STAND_IN_PCI_ID, and never a real
// one.
//
// The program exports these functions, so the driver calls them in place of those of libdrm and the C
// library. Reproducers hold a copy of this file.
#include <i915_drm.h>
#include <xf86drm.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>
#include <sys/ioctl.h>
#include <unistd.h>

namespace {

/// Its node is a file that anyone can open and map.
drmDevice* theDevice() {
    static std::string node = "/dev/zero";
    static std::array<char*, DRM_NODE_MAX> nodes{node.data(), nullptr, node.data()};
    static drmPciBusInfo bus{};
    static drmPciDeviceInfo pci{.vendor_id = 0x8086, .revision_id = 8};
    static drmDevice device{.nodes = nodes.data(),
                            .available_nodes = 1 << DRM_NODE_RENDER,
                            .bustype = DRM_BUS_PCI,
                            .businfo = {.pci = &bus},
                            .deviceinfo = {.pci = &pci}};
    const char* id = std::getenv("STAND_IN_PCI_ID"); // NOLINT(concurrency-mt-unsafe): nothing sets variables
    pci.device_id = static_cast<std::uint16_t>(std::strtoul(id != nullptr ? id : "0", nullptr, 16));
    return &device;
}

/// One slice of four subslices with 16 vector engines each, and 4 GB of each kind of memory. An item of
/// length 0 asks only for the size.
void answer(drm_i915_query_item& item) {
    void* data =
        reinterpret_cast<void*>(item.data_ptr); // NOLINT(performance-no-int-to-ptr): the kernel's way
    if (item.query_id == DRM_I915_QUERY_TOPOLOGY_INFO || item.query_id == DRM_I915_QUERY_GEOMETRY_SUBSLICES) {
        constexpr std::array<std::uint8_t, 10> kMasks{1, 0xf, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff};
        if (auto* topology = static_cast<drm_i915_query_topology_info*>(data); item.length != 0) {
            topology->max_slices = topology->subslice_offset = topology->subslice_stride = 1;
            topology->max_subslices = 4;
            topology->max_eus_per_subslice = 16;
            topology->eu_offset = topology->eu_stride = 2;
            std::ranges::copy(kMasks, topology->data);
        }
        item.length = sizeof(drm_i915_query_topology_info) + kMasks.size();
    } else if (item.query_id == DRM_I915_QUERY_MEMORY_REGIONS) {
        constexpr std::uint16_t kKinds = 2;
        auto* memory = static_cast<drm_i915_query_memory_regions*>(data);
        for (std::uint16_t kind = 0; kind < kKinds && item.length != 0; memory->num_regions = ++kind)
            memory->regions[kind] = {
                .region = {.memory_class = kind}, .probed_size = 4ULL << 30, .unallocated_size = 4ULL << 30};
        item.length = sizeof(drm_i915_query_memory_regions) + kKinds * sizeof(drm_i915_memory_region_info);
    } else {
        item.length = -EINVAL;
    }
}

/// Every other request simply succeeds.
void answer(unsigned request, void* argument) {
    static std::uint32_t lastHandle = 0;
    switch (request) {
    case DRM_IOCTL_I915_GETPARAM: {
        const auto& parameter = *static_cast<drm_i915_getparam*>(argument);
        *parameter.value = parameter.param == I915_PARAM_MMAP_GTT_VERSION ? 4 : 1;
        break;
    }
    case DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM: {
        auto& parameter = *static_cast<drm_i915_gem_context_param*>(argument);
        parameter.value = parameter.param == I915_CONTEXT_PARAM_GTT_SIZE ? 1ULL << 48 : 0;
        break;
    }
    case DRM_IOCTL_I915_QUERY: // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel's way
        answer(*reinterpret_cast<drm_i915_query_item*>(static_cast<drm_i915_query*>(argument)->items_ptr));
        break;
    case DRM_IOCTL_GET_CAP: static_cast<drm_get_cap*>(argument)->value = 1; break;
    case DRM_IOCTL_I915_GEM_USERPTR:
        static_cast<drm_i915_gem_userptr*>(argument)->handle = ++lastHandle;
        break;
    case DRM_IOCTL_I915_GEM_CREATE:
    case DRM_IOCTL_I915_GEM_CREATE_EXT:
        static_cast<drm_i915_gem_create*>(argument)->handle = ++lastHandle;
        break;
    case DRM_IOCTL_SYNCOBJ_CREATE:
    case DRM_IOCTL_I915_GEM_CONTEXT_CREATE:
    case DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT: *static_cast<std::uint32_t*>(argument) = ++lastHandle; break;
    default: break;
    }
}

template <typename Function>
Function* original(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the libraries' own names are reserved
extern "C" {

int drmGetDevices2(std::uint32_t /*flags*/, drmDevicePtr* devices, int /*room*/) {
    if (devices != nullptr)
        *devices = theDevice();
    return 1;
}

int drmGetDevice2(int /*file*/, std::uint32_t /*flags*/, drmDevicePtr* device) {
    *device = theDevice();
    return 0;
}

drmVersionPtr drmGetVersion(int /*file*/) {
    static std::string name = "i915";
    static drmVersion version{.version_major = 1, .version_minor = 6, .name_len = 4, .name = name.data()};
    return &version;
}

void drmFreeDevice(drmDevicePtr* /*device*/) {}
void drmFreeDevices(drmDevicePtr* /*devices*/, int /*count*/) {}
void drmFreeVersion(drmVersionPtr /*version*/) {}

int ioctl(int file, unsigned long request, ...) noexcept {
    std::va_list rest;
    va_start(rest, request);
    void* argument = va_arg(rest, void*);
    va_end(rest);
    if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
        return original<int(int, unsigned long, ...)>("ioctl")(file, request, argument);
    answer(static_cast<unsigned>(request), argument);
    return 0;
}

/// For root, the driver does not name the passes that it dumps after.
uid_t geteuid() noexcept {
    return std::max(original<uid_t()>("geteuid")(), uid_t{1});
}

uid_t getuid() noexcept {
    return geteuid();
}

/// It writes a file for each pass. Those go to standard error instead, in order with all else that it dumps.
FILE* fopen64(const char* path, const char* mode) {
    if (*mode != 'w')
        return original<FILE*(const char*, const char*)>("fopen64")(path, mode);
    dprintf(STDERR_FILENO, "\n*** File %s\n", path);
    return fdopen(dup(STDERR_FILENO), "a");
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
