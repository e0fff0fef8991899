// Which listing shows the code of a function, since one that was inlined has none of its own.
#pragma once

#include "core/analysis/Functions.h"

namespace irscope {

struct Holder {
    QString listing; ///< empty if no listing has the function's code
    QString reason;  ///< a sentence; empty if the listing is the function's own
};

/// `listings` are the symbols that have one. Of several kernels that hold the function, `shown` is preferred.
/// `called` are the functions that something still calls in the final code.
Holder holderOf(const QString& function, const QStringList& listings, const QSet<QString>& called,
                const Functions& functions, const QString& shown);

/// The functions that a kernel calls, or whose address is taken, after the last step of the run.
Result<QSet<QString>> finallyCalledFunctions(const Trace& trace);

} // namespace irscope
