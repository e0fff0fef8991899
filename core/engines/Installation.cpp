#include "core/engines/Installation.h"

#include "core/engines/Worker.h"
#include "core/support/Text.h"

#include <QCoreApplication>
#include <QDir>
#include <QSettings>

namespace irscope {
namespace {

constexpr const char* kOclocKey = "intel/ocloc";

QStringList targetsOf(const protocol::Backend& backend) {
    const Vendor* vendor = vendorOf(toQString(backend.architecture));
    if (vendor == nullptr)
        return {};
    if (vendor->defaultDevice.isEmpty())
        return {vendor->name};
    QStringList targets;
    for (const std::string& device : backend.devices)
        targets << Target{.vendor = vendor, .device = toQString(device)}.toString();
    return targets;
}

} // namespace

std::vector<Engine> installedEngines() {
    const QStringList names{"irscope-worker-intel", "irscope-worker-llvm-[1-9][0-9]"};
    QDir folder(QCoreApplication::applicationDirPath());
    if (folder.entryList(names).empty())
        folder.setPath(QDir::cleanPath(folder.filePath("../libexec/irscope")));
    std::vector<Engine> engines;
    for (const QString& name : folder.entryList(names, QDir::Files | QDir::Executable, QDir::Name))
        engines.push_back({.llvm = name.section(u'-', -1).toInt(), .program = folder.filePath(name)});
    return engines;
}

Result<Engine> findEngine(int llvm) {
    QStringList others;
    for (const Engine& engine : installedEngines()) {
        if (engine.llvm == llvm)
            return engine;
        if (engine.llvm != 0)
            others << QString::number(engine.llvm);
    }
    if (llvm == 0)
        return fail("the Intel engine is not installed",
                    "Install the packages intel-opencl-icd and llvm-14-dev, and build irscope again. "
                    "Or choose another target, such as amdgpu.");
    QString remedy = others.empty() ? QString() : "There are engines for LLVM " + others.join(" and ") + ". ";
    remedy += llvm < kTypedPointerLlvm
                  ? QString("Engines start at LLVM %1.").arg(kTypedPointerLlvm)
                  : QString("For this one, install llvm-%1-dev and build irscope again.").arg(llvm);
    return fail(QString("there is no engine for LLVM %1").arg(llvm), remedy);
}

QString preferredOcloc() {
    return QSettings("irscope", "irscope").value(kOclocKey).toString();
}

void preferOcloc(const QString& path) {
    QSettings("irscope", "irscope").setValue(kOclocKey, path);
}

Result<EngineDescription> describe(const Engine& engine) {
    const auto answer = TRY(ask<protocol::Described>(engine, {.task = protocol::Task::Describe}));
    EngineDescription description{.tools = answer.tools};
    for (const protocol::Backend& backend : answer.backends)
        description.targets << targetsOf(backend);
    return description;
}

} // namespace irscope
