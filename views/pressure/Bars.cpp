#include "views/pressure/Bars.h"

namespace irscope {

QChar barOf(int value, int full) {
    constexpr QStringView kBars = u" ▁▂▃▄▅▆▇█";
    const qsizetype levels = kBars.size() - 1;
    return kBars[std::clamp<qsizetype>(
        value > 0 ? std::max<qsizetype>(value * levels / std::max(full, 1), 1) : 0, 0, levels)];
}

QString pressureMarginAt(const Pressure& pressure, int line, const PerClass& scale) {
    const std::optional<PerClass> counts = pressure.at(line);
    if (!counts)
        return {};
    QString text =
        ((pressure.basis() == Pressure::Basis::Estimate ? "~" : "") + QString::number(counts->front()))
            .rightJustified(4);
    for (std::size_t index = 0; index < scale.size(); ++index)
        if (index == 0 || scale.at(index) > 0)
            text += barOf(counts->at(index), scale.at(index));
    return text;
}

QString divergenceMarginAt(const Divergence& divergence, int line) {
    if (const Divergence::Loop* loop = divergence.loopAt(line))
        return QString("L%1 ×%2")
            .arg(loop->facts.depth)
            .arg(loop->facts.trips > 0 ? QString::number(loop->facts.trips) : "?");
    return QString(std::min(divergence.depthAt(line), 4), u'│').leftJustified(4) +
           (divergence.isDivergentBranch(line) ? "◀▶"
            : divergence.isDivergent(line)     ? " ◆"
                                               : "");
}

} // namespace irscope
