#include "app/cli/InputArgument.h"

#include "app/cli/Output.h"
#include "core/runs/Opening.h"

namespace irscope::cli {

Result<> resolveInput(QString& input, JobOptions& options, bool isTrusted) {
    if (input.isEmpty() && options.command.empty())
        return fail("INPUT is required", "Name a file, or end the line with -- and a build command.");
    Opening opening{.path = input, .options = options};
    while (!opening.isResolved())
        opening = TRY(opening.next());
    if (!opening.database.isEmpty() && !isTrusted)
        return fail(opening.describeCommand() + u'\n',
                    "If you trust it, add --trust. With `-p none`, irscope uses defaults instead.");
    if (!opening.database.isEmpty())
        printNote("note: " + opening.describeCommand().replace("\n\n", " "));
    input = opening.path;
    options = opening.options;
    return {};
}

} // namespace irscope::cli
