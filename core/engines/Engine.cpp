#include "core/engines/Engine.h"

namespace irscope {

int Engine::toolsVersion(const Job& /*job*/, const RunInfo& run) const {
    return llvmVersion().value_or(run.versionOf("LLVM").section(u'.', 0, 0).toInt());
}

QString Engine::expandedPipeline(const Job& job, const std::stop_token& /*stop*/) const {
    return job.options.passes.value_or("default<" + job.level() + u'>');
}

} // namespace irscope
