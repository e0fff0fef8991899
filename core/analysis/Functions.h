// The functions of a whole run: what to call them, which are kernels, and which kernels hold the others.
#pragma once

#include "core/ir/names/ShortNames.h"
#include "core/trace/Trace.h"

namespace irscope {

class Functions {
public:
    /// In the order in which lists show them.
    enum class Role : std::uint8_t {
        Kernel,
        Helper,  ///< any other function of the user's
        Twin,    ///< the body of an OpenCL kernel, which clang makes a function of its own
        Library, ///< it was linked in, has a library's name, or is called by such functions only
    };

    Functions() = default;

    /// Reads a little of each function from the trace, so it does not belong on the UI thread.
    explicit Functions(const Trace& trace);

    /// The symbols of all functions that have a body at some step, by role and then in order of appearance.
    const QStringList& all() const { return all_; }

    /// Those that are kernels, without the empty one that IGC adds for its symbol table.
    QStringList kernels() const;

    /// Any symbols, in that order.
    QStringList sorted(QStringList symbols) const;

    const ShortNames& names() const { return *names_; }
    const std::shared_ptr<const ShortNames>& sharedNames() const { return names_; }
    QString nameOf(const QString& symbol) const { return (*names_)(symbol); }

    Role roleOf(const QString& symbol) const;

    /// Whether lists leave it out until the user asks for it.
    bool isFolded(const QString& symbol) const { return roleOf(symbol) >= Role::Twin; }

    /// The kernels that call the function, directly or not, or did so before it was inlined. For a kernel,
    /// that is the kernel alone.
    QStringList kernelsHolding(const QString& symbol) const;

private:
    void findLibraryHelpers();

    QStringList all_;
    QHash<QString, Role> roles_;
    QHash<QString, QStringList> callers_;
    std::shared_ptr<const ShortNames> names_ = std::make_shared<ShortNames>();
};

/// The function that a part of a name means. An empty one means the first kernel.
Result<QString> findFunctionOrKernel(const Trace& trace, const QString& name);

} // namespace irscope
