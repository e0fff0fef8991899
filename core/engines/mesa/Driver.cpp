#include "core/engines/mesa/Driver.h"

#include "core/engines/mesa/ShaderPipeline.h"
#include "core/support/Memo.h"
#include "core/support/NearestName.h"
#include "core/support/Text.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QSysInfo>

namespace irscope::mesa {
namespace {

constexpr qsizetype kVersionsRemembered = 8;

/// From this release on, RADV has no null device, and runs on a shim for the kernel's interface.
constexpr int kFirstWithShim = 26;
constexpr const char* kShim = "libamdgpu_noop_drm_shim.so";

struct AmdDevice {
    const char* name; ///< as LLVM has it
    const char* family;
    int since = 0; ///< the major release of Mesa
    bool isInShim = false;
};

constexpr auto kAmdDevices = std::to_array<AmdDevice>({
    {"gfx803", "polaris10", 0, true},
    {"gfx900", "vega10", 0, true},
    {"gfx906", "vega20", 0, true},
    {"gfx90c", "renoir", 0, true},
    {"gfx1010", "navi10", 0, true},
    {"gfx1030", "navi21", 0, true},
    {"gfx1031", "navi22"},
    {"gfx1032", "navi23"},
    {"gfx1033", "vangogh", 0, true},
    {"gfx1100", "navi31", 0, true},
    {"gfx1101", "navi32"},
    {"gfx1102", "navi33", 0, true},
    {"gfx1150", "gfx1150", 24},
    {"gfx1201", "gfx1201", 25, true},
});

/// With the PCI id of one model.
constexpr auto kIntelDevices = std::to_array<std::pair<const char*, const char*>>({{"skl", "1912"},
                                                                                   {"kbl", "5912"},
                                                                                   {"icllp", "8a52"},
                                                                                   {"tgllp", "9a49"},
                                                                                   {"rkl", "4c8a"},
                                                                                   {"adl-s", "4680"},
                                                                                   {"adl-p", "46a6"},
                                                                                   {"dg1", "4905"},
                                                                                   {"dg2", "56a0"}});

/// Both set the same variable to a list.
QString withFlagsOf(QString variable, const QStringList& given) {
    for (const QString& own : given)
        if (own.startsWith(variable.section(u'=', 0, 0) + u'='))
            variable += u',' + own.section(u'=', 1);
    return variable;
}

} // namespace

Driver Driver::installed(const QString& name) {
    const QString file = name == "radv" ? "libvulkan_radeon.so" : "libvulkan_intel.so";
    const QString usual = "/usr/lib/" + QSysInfo::buildCpuArchitecture() + "-linux-gnu/" + file;
    for (const QString& path : {"/usr/lib64/" + file, "/usr/lib/" + file})
        if (!QFileInfo::exists(usual) && QFileInfo::exists(path))
            return Driver(path);
    return Driver(qEnvironmentVariableIsSet("IRSCOPE_MESA")
                      ? qEnvironmentVariable("IRSCOPE_MESA") + u'/' + file
                      : usual);
}

std::vector<Driver> Driver::at(const QString& path) {
    const QStringList names{"libvulkan_radeon.so", "libvulkan_intel.so"};
    std::vector<Driver> found;
    if (const QFileInfo file(path); file.isFile() && names.contains(file.fileName()))
        found.emplace_back(file.absoluteFilePath());
    for (QDirIterator each(path, names, QDir::Files, QDirIterator::Subdirectories); each.hasNext();)
        found.emplace_back(QFileInfo(each.next()).absoluteFilePath());
    std::ranges::sort(found, {},
                      [](const Driver& driver) { return std::pair(!driver.isRadv(), driver.library()); });
    return found;
}

QString Driver::processorOf(const QString& device) {
    const auto* known =
        std::ranges::find_if(kAmdDevices, [&](const AmdDevice& each) { return device == each.family; });
    return known != kAmdDevices.end() ? known->name : device;
}

bool Driver::exists() const {
    return QFileInfo::exists(library_) && !worker().isEmpty();
}

Result<QString> Driver::version() const {
    if (worker().isEmpty())
        return fail("this irscope was built without Vulkan's headers",
                    "Install libvulkan-dev and libdrm-dev, and build irscope again.");
    QFile file(library_);
    const uchar* bytes = file.open(QFile::ReadOnly) ? file.map(0, file.size()) : nullptr;
    if (bytes == nullptr)
        return fail("Mesa's driver " + name() + " is not installed",
                    "Install the package mesa-vulkan-drivers.");
    static Memo<std::pair<QString, qint64>, QString> known(kVersionsRemembered);
    const std::pair key(library_, file.fileTime(QFile::FileModificationTime).toMSecsSinceEpoch());
    if (const std::optional<QString> version = known.find(key))
        return *version;
    static const QRegularExpression number(R"(\A\d+\.\d+\.\d+)");
    for (std::string_view rest(reinterpret_cast<const char*>(bytes), file.size());
         !(rest = textAfter(rest, "Mesa ")).empty();)
        if (const QRegularExpressionMatch match = number.match(toQString(rest.substr(0, 16)));
            match.hasMatch())
            return known.keep(key, match.captured());
    // A compiler may have folded the short text into instructions. The other driver of the build then tells.
    return !isRadv() && !beside("libvulkan_radeon.so").isEmpty()
               ? Driver(beside("libvulkan_radeon.so")).version()
               : "of an unknown version";
}

int Driver::major() const {
    return version().value_or(QString()).section(u'.', 0, 0).toInt();
}

QString Driver::beside(const char* file) const {
    const QFileInfo found(QFileInfo(library_).dir().filePath(file));
    return found.exists() ? found.filePath() : QString();
}

QStringList Driver::devices() const {
    QStringList names;
    const int release = isRadv() ? major() : 0;
    for (const AmdDevice& device : kAmdDevices)
        if (isRadv() && release >= device.since && (release < kFirstWithShim || device.isInShim))
            names << device.name;
    for (const auto& [device, id] : kIntelDevices)
        if (!isRadv())
            names << device;
    return names;
}

Result<Driver::Recipe> Driver::recipeFor(const QString& device, const QStringList& given,
                                         bool usesLlvm) const {
    const auto* amd = std::ranges::find_if(
        kAmdDevices, [&](const AmdDevice& each) { return device == each.name || device == each.family; });
    const auto* intel =
        std::ranges::find_if(kIntelDevices, [&](const auto& each) { return device == each.first; });
    if (const QStringList known = devices();
        !known.contains(isRadv() && amd != kAmdDevices.end() ? amd->name : device))
        return fail(name() + " of Mesa " + TRY(version()) + " knows no device '" + device + u'\'',
                    didYouMean(device, known) + " The devices are " + known.join(", ") + u'.');

    Recipe recipe{.variables = given + QStringList{"MESA_SHADER_CACHE_DISABLE=true"}};
    const QString loader = beside("ld-linux-x86-64.so.2");
    if (!loader.isEmpty() && !library_.startsWith("/usr/lib"))
        recipe.loader = {loader, "--library-path", QFileInfo(library_).path()};
    if (!isRadv()) {
        recipe.variables << QString("STAND_IN_PCI_ID=") + intel->second << "ANV_MESH_SHADER=1"
                         << "INTEL_COMPUTE_CLASS=0";
        recipe.dumping = {withFlagsOf("INTEL_DEBUG=optimizer,vs,tcs,tes,gs,task,mesh,fs,cs", given),
                          "NIR_DEBUG=print"};
        return recipe;
    }

    const int release = major();
    if (release >= kFirstWithShim && beside(kShim).isEmpty())
        return fail(QString("this RADV needs Mesa's ") + kShim + " beside it",
                    "Install mesa-drm-shim of the same release, or build it with -Dtools=drm-shim.");
    if (release >= kFirstWithShim && recipe.loader.empty())
        recipe.variables << "LD_PRELOAD=" + beside(kShim);
    else if (release >= kFirstWithShim)
        recipe.loader << "--preload" << beside(kShim);
    // RDNA3 got its names in Mesa 23.2.
    const bool hasNoNameYet =
        release < 23 || version().value_or(QString()).contains(QRegularExpression(R"(\A23\.[01]\.)"));
    recipe.variables << (release >= kFirstWithShim ? "AMDGPU_GPU_ID=" : "RADV_FORCE_FAMILY=") +
                            QString(hasNoNameYet && QString(amd->name).startsWith("gfx11") ? amd->name
                                                                                           : amd->family)
                     << withFlagsOf("RADV_PERFTEST=ext_ms", given)
                     << withFlagsOf(usesLlvm ? "RADV_DEBUG=llvm" : "RADV_DEBUG=nocache", given);
    recipe.dumping = {recipe.variables.back() + ",shaders,preoptir", withFlagsOf("ACO_DEBUG=liveinfo", given),
                      "NIR_DEBUG=print"};
    return recipe;
}

Result<Captured> Driver::compile(const Recipe& recipe, const QString& folder, const Limits& limits) const {
    const QStringList words = recipe.loader + QStringList{worker(), library_, kDescriptionFile};
    // These would change what is compiled, or what is printed, if they came from the user's shell.
    const QStringList ambient{"RADV_DEBUG", "RADV_FORCE_FAMILY", "ACO_DEBUG", "INTEL_DEBUG",
                              "INTEL_DEVID_OVERRIDE"};
    return captureProgram({.program = words.front(),
                           .arguments = words.mid(1),
                           .directory = folder,
                           .environment = ambient + recipe.variables + recipe.dumping,
                           .limits = limits});
}

} // namespace irscope::mesa
