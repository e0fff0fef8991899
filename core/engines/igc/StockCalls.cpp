#include "core/engines/igc/StockCalls.h"

#include "core/engines/StockTools.h"
#include "core/engines/ocloc/OclocEngine.h"
#include "core/job/Spirv.h"
#include "core/support/Text.h"
#include "core/support/Words.h"
#include "passes/schema/Platforms.h"

#include <QDir>

namespace irscope {
namespace {

QString platformOption(const QString& device) {
    const auto* known =
        std::ranges::find(schema::kPlatforms, device.toStdString(), &schema::Platform::device);
    return known != schema::kPlatforms.end() ? "--" + toQString(known->option) : "--platform" + device;
}

} // namespace

QString igcOptions(const Job& job, const std::optional<HeaderSearch>& search) {
    // Folders and macros need no consent, so they must not be able to end their own option.
    QStringList options;
    for (QString folder : search ? search->relativeFolders() : QStringList())
        options << "-I" << (folder.remove(u'"').simplified().contains(u' ') ? u'"' + folder + u'"' : folder);
    for (const QString& macro : job.input.format == Format::OpenClC ? job.options.macros : QStringList())
        options << "-D" + macro.simplified().remove(u'"').remove(u'\'').remove(u'\\').replace(u' ', "/**/");
    if (job.plan.vectorCompiler && !job.options.compilerOptions.contains("-vc-codegen"))
        options << "-vc-codegen";
    if (job.options.optLevel == 0)
        options << (job.plan.vectorCompiler ? "-ze-opt-disable" : "-cl-opt-disable");
    if (job.options.debugify && job.input.format == Format::OpenClC)
        options << "-g"; // the source is at hand, so its debug info can be real
    if (!job.options.compilerOptions.empty())
        options << joinOptions(job.options.compilerOptions);
    return options.join(u' ');
}

std::vector<ToolCall> callsOfIntel(const Job& job, HeadersAt headers) {
    const Input& input = job.input;
    std::vector<ToolCall> calls;
    if (input.isLlvm() && job.options.debugify)
        calls.push_back({.tool = "opt", .arguments = {"-passes=debugify"}});
    if (job.runsPassesAlone()) {
        calls.push_back(igcOptCall(job, {platformOption(job.plan.target.device)}));
        return calls;
    }
    const bool becomesSpirv = job.plan.frontEnd == FrontEnd::SpirvBackEnd;
    if (becomesSpirv)
        calls.push_back(
            {.tool = "llc", .arguments = {"-O0", "-mtriple=" + job.plan.triple, "-filetype=obj"}});
    if (input.format == Format::LlvmText && calls.empty())
        calls.push_back({.tool = "llvm-as"});
    if (input.format == Format::SpirvText)
        calls.push_back(
            {.tool = "spirv-as", .arguments = {"--target-env", "spv" + spirvVersionOf(input.bytes)}});

    QStringList arguments{"-device", job.plan.target.device};
    if (input.format != Format::OpenClC)
        arguments << (input.isSpirv() || becomesSpirv ? "-spirv_input" : "-llvm_input");
    std::optional<HeaderSearch> search;
    if (!input.headers.empty())
        search = headers == HeadersAt::Copy
                     ? input.headers.copiedSearch()
                     : input.headers.search.value_or(HeaderSearch{
                           .sourceFolder = QFileInfo(QDir(job.directory), input.path).absolutePath()});
    if (const QString options = igcOptions(job, search); !options.isEmpty())
        arguments << "-options" << options;
    calls.push_back({.tool = "ocloc",
                     .arguments = arguments,
                     .directory = search && search->sourceFolder != "." ? search->sourceFolder : QString(),
                     .path = oclocOf(job) == "ocloc" ? QString() : oclocOf(job)});
    return calls;
}

} // namespace irscope
