// The shell command that does what a job does, with the stock tools.
#pragma once

#include "core/engines/StockTools.h"
#include "core/support/Words.h"

namespace irscope {

/// What the stock tools cannot do, such as skipping a pass, is noted in a comment after it.
QString plainCommand(const Job& job, const RunInfo& run, HeadersAt headers = HeadersAt::Home);

/// The calls as one line, which reads `input`, a word that is quoted already. `nameOf` spells their tools.
QString joinCalls(const std::vector<ToolCall>& calls, const QString& input, const QStringList& environment,
                  const std::function<QString(const ToolCall&)>& nameOf,
                  const QString& scratchStem = "input");

} // namespace irscope
