#include "core/job/Jits.h"

#include "core/ir/mlir/Prints.h"
#include "core/job/Cleaning.h"
#include "core/job/Folders.h"
#include "core/job/IrFacts.h"
#include "core/support/Text.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr const char* kOfTriton = ".llir";
constexpr const char* kUnoptimizedOfXla = ".ir-no-opt.ll";
constexpr const char* kOptimizedOfXla = ".ir-with-opt.ll";

/// The path of a module without the end that only says what it is.
QString stemOf(const QString& module) {
    static const QRegularExpression end(R"((\.ir-(no|with)-opt(-noconst)?)?\.\w+\z)");
    return QString(module).remove(end);
}

/// Empty if there is none.
std::string textOf(const QString& path) {
    QStringList notes;
    return cleaned(decoded(readFileOfFolder(path).value_or(std::string()), notes), notes);
}

QJsonDocument settingsOfTriton(const QString& stem) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(textOf(stem + ".json")));
}

/// Triton compiles for the variant of a device that has all its features, from sm_90 on.
QString deviceIn(const QJsonDocument& settings) {
    const QJsonValue device = settings["target"]["arch"];
    if (settings["target"]["backend"] != "cuda" || !device.isDouble())
        return settings["target"]["backend"] == "hip" ? device.toString() : QString();
    return QString("sm_%1%2").arg(device.toInt()).arg(device.toInt() >= 90 ? "a" : "");
}

/// With the assembly, if that is what tells.
Provenance deviceAt(const QString& stem) {
    const QJsonDocument settings = settingsOfTriton(stem);
    Provenance found{.contractsFloats = settings["enable_fp_fusion"].toBool(),
                     .device = deviceIn(settings),
                     .deviceFile = stem + ".json"};
    for (const char* suffix : {".ptx", ".amdgcn"}) {
        std::string assembly = textOf(stem + suffix);
        if (const ListingHeader header = headerOfListing(assembly); !header.device.isEmpty()) {
            found.assembly = std::move(assembly);
            found.device = header.device;
            found.ptxVersion = header.ptxVersion;
            found.deviceFile = stem + suffix;
        }
    }
    found.deviceFile = QFileInfo(found.deviceFile).fileName();
    return found;
}

void addAncestor(Provenance& provenance, std::string text, const char* dialect, const char* stageThatMadeIt) {
    if (text.empty())
        return;
    if (!provenance.ancestors.empty())
        provenance.ancestors.back().pass = stageThatMadeIt;
    provenance.ancestors.push_back({.text = std::move(text), .dialect = dialect, .pass = "llir"});
}

void addFormsOfTriton(Provenance& provenance, const QString& stem) {
    mlir::Prints prints;
    for (const char* stage : {"source", "glir", "ttir", "ttgir"}) {
        const mlir::Print print = prints.read(textOf(stem + u'.' + stage));
        addAncestor(provenance, print.aliases + print.operation, "mlir", stage);
    }
}

/// XLA may split a module, and then numbers the stems of its parts.
void addFormsOfXla(Provenance& provenance, const QString& stem, const QStringList& files) {
    const QString module = QString(stem).remove(QRegularExpression(R"(\.\d+\z)")) + u'.';
    for (const char* end : {"before_optimizations.txt", "after_optimizations.txt"})
        for (const QString& file : files)
            if (file.startsWith(module) && file.endsWith(end))
                addAncestor(provenance, textOf(file), "hlo", "hlo-passes");
    if (!provenance.ancestors.empty())
        provenance.ancestors.back().pass = "emit-llvm";
}

} // namespace

std::vector<JitKernel> jitKernelsAmong(const QStringList& files, const QString& folder) {
    std::vector<JitKernel> kernels;
    for (const QString& file : files) {
        const QString stem = stemOf(file);
        const bool isOfXla = file.endsWith(kUnoptimizedOfXla) ||
                             (file.endsWith(kOptimizedOfXla) && !QFileInfo::exists(stem + kUnoptimizedOfXla));
        if (!isOfXla && !file.endsWith(kOfTriton))
            continue;
        const QJsonDocument settings = isOfXla ? QJsonDocument() : settingsOfTriton(stem);
        QString name = QDir(folder).relativeFilePath(stem);
        // XLA's name is module_0001.NAME, and either half should do.
        name.replace(QRegularExpression(R"((module_\d+)\.)"), "\\1/");
        const QString device = deviceIn(settings);
        kernels.push_back(
            {.candidate = {.name = name + (device.isEmpty() ? "" : u'/' + device),
                           .description = settings.isObject() ? QString("%1 warps, %2 stages, %3 B shared")
                                                                    .arg(settings["num_warps"].toInt())
                                                                    .arg(settings["num_stages"].toInt())
                                                                    .arg(settings["shared"].toInt())
                                                              : QString()},
             .module = file});
    }
    return kernels;
}

Result<Input> loadJitKernel(const JitKernel& kernel, const QStringList& files) {
    Input input =
        TRY(recognizeInput(kernel.module, TRY(readFileOfFolder(kernel.module)), {.takesWhole = true}));
    const QString stem = stemOf(kernel.module);
    Provenance& provenance = input.provenance = deviceAt(stem);
    provenance.isOptimized = !kernel.module.endsWith(kUnoptimizedOfXla);
    provenance.maker = kernel.module.endsWith(kOfTriton) ? "Triton" : "XLA";
    if (kernel.module.endsWith(kOfTriton))
        addFormsOfTriton(provenance, stem);
    else
        addFormsOfXla(provenance, stem, files);
    return input;
}

Provenance deviceBeside(const QString& module) {
    Provenance found = deviceAt(stemOf(module));
    found.assembly.clear();
    return found.device.isEmpty() ? Provenance() : found;
}

} // namespace irscope
