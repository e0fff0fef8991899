#include "core/repro/PassPipeline.h"

namespace irscope::repro {

PassPipeline::PassPipeline(const QString& text) {
    qsizetype at = 0;
    nodes_ = parseList(text.trimmed(), at);
}

std::vector<PassPipeline::Node> PassPipeline::parseList(const QString& text, qsizetype& at) {
    std::vector<Node> nodes;
    while (at < text.size() && text[at] != u')') {
        const qsizetype start = at;
        while (at < text.size() && !QStringView(u",()").contains(text[at]))
            ++at;
        Node& node = nodes.emplace_back(Node{.text = text.sliced(start, at - start)});
        if (at < text.size() && text[at] == u'(') {
            node.inner = parseList(text, ++at);
            ++at;
        } else {
            node.pass = static_cast<int>(passes_.size());
            passes_ << node.text;
        }
        if (at < text.size() && text[at] == u',')
            ++at;
    }
    return nodes;
}

std::vector<int> PassPipeline::find(const QString& name) const {
    std::vector<int> found;
    for (int pass = 0; pass < passes_.size(); ++pass)
        if (passes_[pass] == name || passes_[pass].section(u'<', 0, 0) == name)
            found.push_back(pass);
    return found;
}

QString PassPipeline::keeping(const std::function<bool(int)>& isKept) const {
    return print(nodes_, isKept);
}

QString PassPipeline::print(const std::vector<Node>& nodes, const std::function<bool(int)>& isKept) {
    QStringList kept;
    for (const Node& node : nodes) {
        if (node.pass >= 0 && isKept(node.pass))
            kept << node.text;
        else if (const QString inner = print(node.inner, isKept); !inner.isEmpty())
            kept << node.text + u'(' + inner + u')';
    }
    return kept.join(u',');
}

} // namespace irscope::repro
