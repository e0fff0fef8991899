#include "core/validate/KernelRequest.h"

#include "core/analysis/metadata/Nodes.h"
#include "core/engines/Registry.h"
#include "core/replay/ExactModule.h"
#include "core/replay/TrueMetadata.h"

namespace irscope::validate {
namespace {

using metadata::Node;
using protocol::IgcRecords;

/// IGC has an address space for each resource: one of these, plus the resource's index.
constexpr std::array<std::uint32_t, 4> kFirstAddressSpaces{0, 2 << 16, 3 << 16, 9 << 16};
constexpr std::size_t kSamplerResource = 3;

/// The number in the entry `!{!"key", i32 N}` of a list.
std::optional<qlonglong> numberIn(const metadata::Nodes& nodes, const Node& list, const char* key) {
    return nodes[nodes.find(list, key)].at(1).integer();
}

/// The entries of a list that are nodes, which leaves its name out.
std::vector<const Node*> entriesOf(const metadata::Nodes& nodes, const Node& list) {
    std::vector<const Node*> entries;
    for (const metadata::Operand& operand : list.operands)
        if (operand.node)
            entries.push_back(&nodes[operand]);
    return entries;
}

std::vector<IgcRecords::Implicit> implicitArgumentsOf(const metadata::Module& module, const QString& kernel) {
    std::vector<IgcRecords::Implicit> arguments;
    const metadata::Module::Root* root = module.root("igc.functions");
    if (root == nullptr)
        return arguments;
    const metadata::Nodes& nodes = *root->nodes;
    for (const Node* record : entriesOf(nodes, root->list))
        if (record->at(0).global() == kernel)
            for (const Node* argument :
                 entriesOf(nodes, nodes[nodes.find(nodes[record->at(1)], "implicit_arg_desc")]))
                arguments.push_back({.argument = static_cast<std::uint32_t>(
                                         numberIn(nodes, *argument, "explicit_arg_num").value_or(-1)),
                                     .offset = static_cast<std::uint32_t>(
                                         numberIn(nodes, *argument, "struct_arg_offset").value_or(0))});
    return arguments;
}

std::vector<IgcRecords::Binding> bindingsOf(const metadata::Module& module, const QString& kernel) {
    std::vector<IgcRecords::Binding> bindings;
    const metadata::Module::Root* root = module.root("IGCMetadata");
    if (root == nullptr)
        return bindings;
    const metadata::Nodes& nodes = *root->nodes;
    // Keys and values take turns.
    const std::vector<const Node*> map =
        entriesOf(nodes, nodes[nodes.find(nodes[root->list.at(0)], "FuncMD")]);
    const auto key =
        std::ranges::find_if(map, [&](const Node* entry) { return entry->at(1).global() == kernel; });
    if (key == map.end() || key + 1 == map.end())
        return bindings;
    const Node& resources = nodes[nodes.find(**(key + 1), "resAllocMD")];
    for (std::uint32_t position = 0;
         const Node* argument : entriesOf(nodes, nodes[nodes.find(resources, "argAllocMDList")])) {
        const auto kind = static_cast<std::size_t>(numberIn(nodes, *argument, "type").value_or(0));
        const qlonglong index = numberIn(nodes, *argument, "indexType").value_or(-1);
        if (kind > 0 && kind < kFirstAddressSpaces.size() && index >= 0)
            bindings.push_back(
                {.addressSpace = kFirstAddressSpaces.at(kind) + static_cast<std::uint32_t>(index),
                 .argument = position});
        ++position;
    }
    for (const Node* sampler : entriesOf(nodes, nodes[nodes.find(resources, "inlineSamplersMD")]))
        bindings.push_back(
            {.addressSpace = kFirstAddressSpaces[kSamplerResource] +
                             static_cast<std::uint32_t>(numberIn(nodes, *sampler, "index").value_or(0)),
             .sampler = static_cast<std::uint32_t>(numberIn(nodes, *sampler, "m_Value").value_or(0))});
    return bindings;
}

std::vector<IgcRecords::Constant> constantsOf(const metadata::Module& module) {
    std::vector<IgcRecords::Constant> constants;
    if (const metadata::Module::Root* root = module.root("IGCMetadata")) {
        const metadata::Nodes& nodes = *root->nodes;
        const std::vector<const Node*> map =
            entriesOf(nodes, nodes[nodes.find(nodes[root->list.at(0)], "inlineProgramScopeOffsets")]);
        for (std::size_t key = 0; key + 1 < map.size(); key += 2)
            constants.push_back(
                {.name = toBytes(map[key]->at(1).global().value_or("")),
                 .offset = static_cast<std::uint32_t>(map[key + 1]->at(1).integer().value_or(0))});
    }
    return constants;
}

/// IGC's first stage gives all resources and constants their places.
Result<metadata::Module> moduleAfterUnification(const Trace& trace, const StepRange& range,
                                                const ReplayOptions& options) {
    const Timeline& timeline = trace.timeline();
    int step = range.first;
    while (step < range.last && timeline.passOf(step + 1).stage == timeline.passOf(range.first).stage)
        ++step;
    TRY(TrueMetadata({step}).fetch(trace, options));
    metadata::Module module = TRY(metadata::moduleAfter(trace, step));
    if (std::optional<Artifact> fetched =
            TRY(trace.artifact(kMetadataArtifact, QString::number(stepWithModule(timeline, step)))))
        module.useTrueMetadata(std::move(fetched->text));
    return module;
}

/// Before LLVM 21, NVPTX has its launch bounds in `!nvvm.annotations`.
std::uint32_t annotatedBoundOf(const metadata::Module& module, const QString& kernel) {
    std::uint32_t bound = 0;
    if (const metadata::Module::Root* root = module.root("nvvm.annotations"))
        for (const Node* note : entriesOf(*root->nodes, root->list))
            for (std::size_t index = 1; note->at(0).global() == kernel && index < note->operands.size();
                 index += 2)
                if (note->at(index).plain().startsWith("maxntid"))
                    bound = std::max(bound, 1U) *
                            static_cast<std::uint32_t>(note->at(index + 1).integer().value_or(1));
    return bound;
}

/// An OpenCL kernel is assumed to use libclc, unless the module has parts of ROCm's library. Once the library
/// is inlined, only the kernel's attachments tell.
bool usesLibclc(const Trace& trace, const metadata::Module& module, const QString& kernel) {
    const metadata::FunctionHeader* header = module.function(kernel);
    const bool isOpenCl = module.function("_Z13get_global_idj") != nullptr ||
                          (header != nullptr &&
                           std::ranges::any_of(header->attachments, [](const metadata::Operand& attachment) {
                               return attachment.label.endsWith("kernel_arg_addr_space");
                           }));
    return trace.job().plan.needsLibclc ||
           (isOpenCl && std::ranges::none_of(trace.timeline().parts(), [](const auto& part) {
                return part.name.startsWith("__ockl_") || part.name.startsWith("__oclc_");
            }));
}

/// RDNA's names are gfx1010 and up.
std::uint32_t waveSizeOf(const Target& target) {
    return !target.isOf("amdgpu") ? 0 : target.processor().startsWith("gfx1") ? 32 : 64;
}

} // namespace

Result<protocol::KernelRequest> requestFor(const Trace& trace, const QString& kernel, const StepRange& range,
                                           const ReplayOptions& options) {
    const Timeline& timeline = trace.timeline();
    const metadata::Module first = TRY(metadata::moduleAfter(trace, range.first));
    protocol::KernelRequest request{.launch = {.kernel = toBytes(kernel)},
                                    .waveSize = waveSizeOf(trace.job().plan.target),
                                    .largestGroup = annotatedBoundOf(first, kernel),
                                    .isOpenCl = usesLibclc(trace, first, kernel),
                                    .isIgc = trace.job().plan.target.vendor == &intel() ||
                                             timeline.findPart(PartKind::NamedMetadata, "igc.functions")};
    if (const metadata::FunctionHeader* header = first.function(kernel); header != nullptr && request.isIgc) {
        const metadata::Module unified = TRY(moduleAfterUnification(trace, range, options));
        request.igc = {
            .explicitArguments = header->arguments.size() - implicitArgumentsOf(first, kernel).size(),
            .implicitArguments = implicitArgumentsOf(TRY(metadata::moduleAfter(trace, range.last)), kernel),
            .bindings = bindingsOf(unified, kernel),
            .constants = constantsOf(unified)};
    }
    return request;
}

Result<> askWorker(const Job& job, protocol::Task task, protocol::KernelRequest request,
                   const std::stop_token& stop, const std::function<void(protocol::Event&&)>& onEvent) {
    // The LLVM that wrote the text reads it best. Failing that, the newest does.
    std::vector<const Engine*> engines{&engineOf(job), &compilerOf(job)};
    std::ranges::copy(installedEngines(), std::back_inserter(engines));
    std::reverse(engines.begin() + 2, engines.end());
    const auto engine = std::ranges::find_if(
        engines, [&](const Engine* each) { return each->runsKernels(job.plan.typedPointers); });
    if (engine == engines.end())
        return fail("no engine is installed that can read this trace's IR",
                    "`irscope doctor` says what to install.");

    const Ending ending = TRY((*engine)->runKernel(
        {.task = task, .typedPointers = job.plan.typedPointers, .kernel = std::move(request)},
        limitsOf(job.options, stop), {.onEvent = [&](protocol::Event&& event) -> Result<> {
            if (const auto* rejection = std::get_if<protocol::Rejected>(&event))
                return fail(toError(*rejection, job.input));
            onEvent(std::move(event));
            return {};
        }}));
    if (ending.kind == Ending::Kind::Cancelled)
        return fail("cancelled");
    if (ending.kind == Ending::Kind::Died)
        return fail("the interpreter ended early: " + toQString(ending.log.failure), "Try a smaller launch.");
    return {};
}

} // namespace irscope::validate
