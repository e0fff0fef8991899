#include "app/cli/LaunchArguments.h"

#include "app/cli/Output.h"

namespace irscope::cli {

void LaunchArguments::declare(Syntax& syntax) {
    syntax.optional("--kernel", kernel_, "which kernel");
    syntax.optional("--groups", groups_, "how many work-groups, as X,Y,Z");
    syntax.optional("--group-size", groupSize_, "the work-items of each, as X,Y,Z");
    syntax.repeated(
        "--arg", arguments_,
        "NAME=VALUE: numbers, a file, or zero, iota, positive, small, edges or random; then any of "
        ",type=f32 ,count=N ,offset=N ,shape=WxH");
    syntax.number("--seed", seed_, "the first seed, from 1; default: 1");
    syntax.number("--seeds", seeds_, "how many launches to draw; default: as many as take about a second");
    syntax.optional("--launch", path_, "a launch's file; the other options go on top of it");
    syntax.optional("--save-launch", savePath_, "write the launch that was used to this file, with all set");
    syntax.flag("--keep-launch", keeps_, "keep the given launch in the trace, as this kernel's default");
    syntax.number("--instruction-limit", millionsOfInstructions_, "of one run, in millions");
    trust_.declare(syntax);
}

Result<QString> LaunchArguments::namedKernel() const {
    return kernel_.isEmpty() && !path_.isEmpty() ? toQString(TRY(validate::readLaunch(path_)).kernel)
                                                 : kernel_;
}

Result<validate::Options> LaunchArguments::optionsFor(const Trace& trace, const QString& kernel) const {
    if (millionsOfInstructions_ < 1)
        return fail("--instruction-limit takes a number above 0");
    validate::Launch launch;
    if (!path_.isEmpty()) {
        launch = TRY(validate::readLaunch(path_));
    } else if (groups_.isEmpty() && groupSize_.isEmpty() && arguments_.empty() && !keeps_) {
        launch = TRY(validate::keptLaunch(trace, kernel)).value_or(launch);
        if (!launch.arguments.empty() || !launch.groups.empty() || !launch.groupSize.empty())
            printNote("using the launch that the trace keeps for " + kernel +
                      "; --keep-launch alone forgets it");
    }
    launch.kernel = toBytes(kernel);
    if (!groups_.isEmpty())
        launch.groups = TRY(validate::parseSize(groups_));
    if (!groupSize_.isEmpty())
        launch.groupSize = TRY(validate::parseSize(groupSize_));
    launch.seed = seed_ > 0 ? seed_ : launch.seed;
    launch.seeds = seeds_ > 0 ? seeds_ : launch.seeds;
    for (const QString& argument : arguments_) {
        if (!argument.contains(u'='))
            return fail("--arg " + argument + " has no value", "Write NAME=VALUE, as in --arg n=16.");
        validate::setArgument(
            launch, TRY(validate::parseArgument(argument.section(u'=', 0, 0), argument.section(u'=', 1))));
    }
    TRY(validate::check(launch));
    if (keeps_)
        validate::keepLaunch(trace, launch);
    return validate::Options{.launch = std::move(launch),
                             .instructionLimit = std::uint64_t{1'000'000} * millionsOfInstructions_,
                             .replay = {.permit = trust_.permitFor(trace)}};
}

Result<> LaunchArguments::save(const validate::Launch& used) const {
    if (Trace::isTraceFile(savePath_))
        return fail(savePath_ + " is a trace", "Give --save-launch another file, or use --keep-launch.");
    return savePath_.isEmpty() ? Result<>() : validate::saveLaunch(used, savePath_);
}

} // namespace irscope::cli
