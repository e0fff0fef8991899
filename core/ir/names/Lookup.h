// Finds a function by what the user has typed of its name.
#pragma once

#include "core/ir/names/ShortNames.h"
#include "core/support/Result.h"

namespace irscope {

/// The symbols that fit `typed` best. A whole name fits better than a part of one, the right case better than
/// another, and the user's own function better than a twin or a library's. A name is the symbol, the short
/// name or the demangled one, and spaces in it do not count.
QStringList symbolsMatching(const QString& typed, const QStringList& symbols, const ShortNames& names);

/// The one symbol that fits best. If none does, the error's cause is `absence` and the typed name, as in
/// "this run has no function 'x'". If several do, the error lists them.
Result<QString> findSymbol(const QString& typed, const QStringList& symbols, const ShortNames& names,
                           const QString& absence);

} // namespace irscope
