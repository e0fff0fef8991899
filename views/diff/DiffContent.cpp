#include "views/diff/DiffContent.h"

namespace irscope {

Result<DiffContent> DiffContent::load(const Trace& trace, const Functions& functions,
                                      const DiffRequest& request, int instructionLimit,
                                      const DiffLayout::Options& options, const std::stop_token& stop) {
    DiffContent content{
        .diff = TRY(diffOf(trace, functions, request.selection, request.options, instructionLimit, stop))};
    std::vector<Section>& sections = content.diff.sections;
    content.margins =
        TRY(DiffMargins::of(trace, sections, request.margins, DiffMargins::Effort::Quick, stop));
    const bool titles = request.selection.function.isEmpty() || sections.size() > 1;
    content.layout = {{.sections = std::make_shared<const std::vector<Section>>(std::exchange(sections, {})),
                       .names = functions.sharedNames(),
                       .titles = titles},
                      options};
    return content;
}

} // namespace irscope
