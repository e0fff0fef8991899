#include "core/engines/imports/ImportEngines.h"

#include "core/engines/Devices.h"
#include "core/engines/Registry.h"
#include "core/engines/imports/Dumps.h"
#include "core/engines/imports/Log.h"
#include "core/engines/imports/MlirLog.h"
#include "core/engines/llvm/LlvmEngine.h"
#include "core/support/Words.h"

#include <QDir>

namespace irscope {
namespace {

/// No compiler takes dumps or a log, so an importer outranks them all.
constexpr int kOnlyReader = std::numeric_limits<int>::max();

class DumpsEngine final : public Engine {
public:
    QString id() const override { return "dumps"; }
    Capabilities capabilities() const override {
        return {.imports = true, .bringsOptions = true, .deletesEmittedIr = true};
    }

    int suitability(const Job& job, const IrFacts& /*facts*/) const override {
        return job.input.format == Format::Dumps ? kOnlyReader : 0;
    }

    Result<> plan(Job& job, const IrFacts& /*facts*/, const Limits& /*limits*/) const override {
        const importing::DumpFolder folder =
            TRY(importing::DumpFolder::open(job.input.path, job.options.program, /*needsModules=*/false));
        job.plan.compiler = "igc";
        job.plan.hasFixedPipeline = true;
        job.plan.dumps = QFileInfo(QDir::cleanPath(job.input.path)).absoluteFilePath();
        job.input =
            folder.input().value_or(Input{.path = folder.files().front().program, .format = Format::Dumps});
        job.input.notes = {
            "These are dumps: dumping can change the generated code, and older releases of IGC write their "
            "!IGCMetadata back only between stages."};
        job.plan.target = {.vendor = &intel(), .device = folder.device()};
        job.options = {.target = job.plan.target.toString(),
                       .compilerOptions = splitOptions(folder.options()),
                       .program = folder.files().front().program};
        job.plan.vectorCompiler = std::ranges::any_of(folder.files(), &DumpName::ofVectorCompiler);
        job.plan.typedPointers = true;
        job.plan.reason = "program " + job.options.program;
        return {};
    }

    Result<Ending> run(const Job& job, const RunRequest& request, const Listener& listener) const override {
        TRY(listener.onEvent(protocol::Described{.tools = {{.name = "IGC's", .version = "dumps"}}}));
        const importing::DumpFolder folder =
            TRY(importing::DumpFolder::open(job.plan.dumps, job.options.program));
        return importDumps(folder, job.input, listener, {.stop = request.stop});
    }
};

class LogEngine final : public Engine {
public:
    QString id() const override { return "log"; }
    Capabilities capabilities() const override { return {.imports = true}; }

    int suitability(const Job& job, const IrFacts& /*facts*/) const override {
        return job.input.format == Format::Log ? kOnlyReader : 0;
    }

    Result<> plan(Job& job, const IrFacts& /*facts*/, const Limits& /*limits*/) const override {
        constexpr std::size_t kEnough = 1 << 20;
        const IrFacts facts = scanIr(std::string_view(job.input.bytes).substr(0, kEnough));
        job.options = {};
        job.plan.triple = facts.triple;
        job.plan.compiler = llvmEngineFor(facts).id();
        if (const Vendor* vendor = vendorOf(facts.architecture()); vendor != nullptr && vendor != &intel())
            job.plan.target = {.vendor = vendor, .device = deviceNamedBy(facts, *vendor)};
        job.plan.reason = "imported";
        return {};
    }

    Result<Ending> run(const Job& job, const RunRequest& request, const Listener& listener) const override {
        TRY(listener.onEvent(protocol::Described{.tools = {{.name = "LLVM's", .version = "log"}}}));
        const auto namesOf = [&](const std::vector<std::string>& classes) {
            const auto* llvm = dynamic_cast<const LlvmEngine*>(&compilerOf(job));
            return llvm != nullptr ? llvm->namesOfClasses(classes, limitsOf(job.options, request.stop))
                                   : std::vector<std::string>();
        };
        return importing::importLog(job.input.bytes, listener, request.stop, namesOf);
    }
};

class MlirEngine final : public Engine {
public:
    QString id() const override { return "mlir"; }
    Capabilities capabilities() const override { return {.imports = true}; }

    int suitability(const Job& job, const IrFacts& /*facts*/) const override {
        return job.input.format == Format::Mlir ? kOnlyReader : 0;
    }

    Result<> plan(Job& job, const IrFacts& /*facts*/, const Limits& /*limits*/) const override {
        job.options = {};
        job.plan.reason = "imported";
        return {};
    }

    Result<Ending> run(const Job& job, const RunRequest& request, const Listener& listener) const override {
        TRY(listener.onEvent(protocol::Described{.tools = {{.name = "MLIR's", .version = "log"}}}));
        return importing::importMlirLog(job.input.bytes, listener, request.stop);
    }
};

} // namespace

std::unique_ptr<Engine> makeMlirEngine() {
    return std::make_unique<MlirEngine>();
}

std::unique_ptr<Engine> makeDumpsEngine() {
    return std::make_unique<DumpsEngine>();
}

std::unique_ptr<Engine> makeLogEngine() {
    return std::make_unique<LogEngine>();
}

} // namespace irscope
