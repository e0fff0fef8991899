// Demangled names, shortened as far as they can be while no two of them read alike.
#pragma once

#include <QHash>
#include <QStringList>

namespace irscope {

class ShortNames {
public:
    ShortNames() = default;
    explicit ShortNames(const QStringList& symbols);

    /// "tiled_gemm<float, …>". A symbol that was not among the others is shortened as if it stood alone.
    QString operator()(const QString& symbol) const;

    /// The short names, with commas between them.
    QString joined(const QStringList& symbols) const;

private:
    QHash<QString, QString> names_; ///< only of the symbols that do not stand for themselves
};

/// The whole demangled name, and under it the symbol if that differs. This is what a tool tip shows.
QString fullNameOf(const QString& symbol);

} // namespace irscope
