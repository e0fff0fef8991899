// The text of a pipeline of LLVM's optimiser, from which passes can be taken out.
#pragma once

#include <QStringList>

#include <functional>
#include <vector>

namespace irscope::repro {

class PassPipeline {
public:
    /// Such as `globalopt,function(sroa<modify-cfg>,loop-mssa(licm))`.
    explicit PassPipeline(const QString& text);

    /// The passes with their parameters, in order, without the managers around them.
    const QStringList& passes() const { return passes_; }

    /// The indices of the passes that have this name.
    std::vector<int> find(const QString& name) const;

    /// Managers that are left empty go too.
    QString keeping(const std::function<bool(int pass)>& isKept) const;

private:
    struct Node {
        QString text;
        int pass = -1; ///< for a manager, none
        std::vector<Node> inner;
    };

    std::vector<Node> parseList(const QString& text, qsizetype& at);
    static QString print(const std::vector<Node>& nodes, const std::function<bool(int)>& isKept);

    QStringList passes_;
    std::vector<Node> nodes_;
};

} // namespace irscope::repro
