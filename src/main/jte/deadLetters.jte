@import dev.warren.operations.*
@import java.util.List
@param Visit visit
@param Filter filter
@param List<QueueStatus> queues
@param List<BulkJob> jobs
@param Page<DeadLetterGroup> causes
@param Page<DeadLetter> letters
<%-- A search reads every body, so it is repeated less often. --%>
@template.layout(visit = visit, title = "Dead letters", section = "Dead letters", refreshSeconds = filter.text() == null ? 5 : 30, content = @`
@template.deadLetterSearch(visit = visit, filter = filter, queues = queues, path = "/dead-letters")
@template.jobs(jobs = jobs)
@if(!causes.items().isEmpty())@template.causes(visit = visit, filter = filter, causes = causes)@endif
@template.letterList(visit = visit, filter = filter, letters = letters, discarded = false, none = @`
  @template.state(kind = "empty", title = "No dead letters", content = @`
    <p>A message that fails for good waits here, with its error, until someone replays or discards it.</p>
  `)
`)
`)
