#include "passes/Registration.h"

#include "passes/Passes.h"
#include "passes/schema/BuiltInPasses.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Passes/PassBuilder.h>

namespace irscope::passes {
namespace {

/// Filled when the first pass runs: other passes may work on the module before that.
using SharedContext = std::shared_ptr<std::optional<Context>>;

llvm::Module& moduleOf(llvm::Module& module) {
    return module;
}

llvm::Module& moduleOf(llvm::Function& function) {
    return *function.getParent();
}

template <const schema::BuiltInPass& names, typename Unit, bool (*work)(Unit&, Context&)>
struct Pass : llvm::PassInfoMixin<Pass<names, Unit, work>> {
    SharedContext shared;

    static llvm::StringRef name() { return names.name; }

    /// Else `optnone` would keep it off a function.
    static bool isRequired() { return std::is_same_v<Unit, llvm::Function>; }

    llvm::PreservedAnalyses run(Unit& unit, llvm::AnalysisManager<Unit>& /*analyses*/) {
        std::optional<Context>& slot = *shared;
        Context& context = slot ? *slot : slot.emplace(moduleOf(unit), settingsFromOptions());
        context.enterPass(
            names.spellings.front().data()); // NOLINT(bugprone-suspicious-stringview-data-usage): a literal
        return work(unit, context) ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
    }

    void printPipeline(llvm::raw_ostream& out,
                       llvm::function_ref<llvm::StringRef(llvm::StringRef)> argumentOf) {
        out << argumentOf(name());
    }
};

template <const schema::BuiltInPass& names, typename Unit, bool (*work)(Unit&, Context&)>
void add(llvm::PassBuilder& builder, const SharedContext& shared) {
    using Elements = llvm::ArrayRef<llvm::PassBuilder::PipelineElement>;
    const Pass<names, Unit, work> pass{.shared = shared};
    const auto parse = [pass](llvm::StringRef name, llvm::PassManager<Unit>& passes, Elements inner) {
        if (!names.isSpelled(name) || !inner.empty())
            return false;
        passes.addPass(Pass<names, Unit, work>(pass));
        return true;
    };
    builder.registerPipelineParsingCallback(parse);
    // Like LLVM's own function passes, it may also stand among module passes.
    if constexpr (std::is_same_v<Unit, llvm::Function>)
        builder.registerPipelineParsingCallback(
            [parse](llvm::StringRef name, llvm::ModulePassManager& passes, Elements inner) {
                llvm::FunctionPassManager wrapped;
                if (!parse(name, wrapped, inner))
                    return false;
                passes.addPass(llvm::createModuleToFunctionPassAdaptor(std::move(wrapped)));
                return true;
            });
    if (llvm::PassInstrumentationCallbacks* callbacks = builder.getPassInstrumentationCallbacks())
        callbacks->addClassToPassName(names.name, names.spellings.front());
}

} // namespace

void registerWith(llvm::PassBuilder& builder) {
    const auto shared = std::make_shared<std::optional<Context>>();
    add<schema::kBuiltinMetadata, llvm::Module, processBuiltinMetadata>(builder, shared);
    add<schema::kSerialize, llvm::Module, serializeMetadata>(builder, shared);
    add<schema::kImageAnalysis, llvm::Module, analyzeImageFunctions>(builder, shared);
    add<schema::kLegalization, llvm::Function, legalize>(builder, shared);
    add<schema::kCmabi, llvm::Module, applyCmAbi>(builder, shared);
    add<schema::kJointMatrix, llvm::Module, resolveJointMatrices>(builder, shared);
}

llvm::Error parseMixedPipeline(llvm::PassBuilder& builder, llvm::ModulePassManager& passes,
                               llvm::StringRef list) {
    while (!list.empty()) {
        std::size_t end = 0;
        for (int depth = 0; end < list.size() && (depth > 0 || list[end] != ','); ++end)
            depth += list[end] == '(' ? 1 : list[end] == ')' ? -1 : 0;
        if (llvm::Error error = builder.parsePassPipeline(passes, list.take_front(end)))
            return error;
        list = list.substr(end + 1);
    }
    return llvm::Error::success();
}

std::vector<std::string> passNames(llvm::PassBuilder& builder) {
    std::string listing;
    llvm::raw_string_ostream out(listing);
    builder.printPassNames(out);

    std::vector<std::string> names;
    bool inPasses = false;
    for (llvm::StringRef line : llvm::split(listing, '\n')) {
        if (!line.consume_front("  "))
            inPasses = line.contains("passes") && !line.contains("Machine");
        else if (inPasses)
            names.push_back(line.split('<').first.str());
    }
    for (const schema::BuiltInPass& pass : schema::kBuiltInPasses)
        for (const std::string_view spelling : pass.spellings)
            if (!spelling.empty())
                names.emplace_back(spelling);
    llvm::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    return names;
}

} // namespace irscope::passes
