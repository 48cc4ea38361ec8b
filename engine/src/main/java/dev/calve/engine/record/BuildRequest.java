package dev.calve.engine.record;

import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt's job was asked for: with the job's result, all that its {@link Build} needs.
 *
 * @param base the build that it goes on from
 * @param pages how many of the capture's pages it covers
 */
public record BuildRequest(
    @Nullable Build base, Capture capture, int pages, Options options, List<Finding> preflight) {}
