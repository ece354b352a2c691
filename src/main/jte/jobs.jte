@import dev.warren.store.JobTable.BulkJob
@import java.util.List
@param List<BulkJob> jobs
@if(!jobs.isEmpty())
  <section id="jobs" class="card">
    <table class="rows headless" aria-label="Recent bulk actions">
      <tbody>
        @for(BulkJob job : jobs)
          !{JobProgress progress = new JobProgress(job);}
          <tr id="job-${job.id().toString()}">
            <td><a href="${Link.job(job.id())}">${progress.title()}</a> <small>by ${job.user()}, @template.time(at = job.createdAt())</small></td>
            <td class="number"><span class="pill ${progress.tone()}">${progress.label()}</span></td>
            <td class="tight">@template.bar(progress = progress)</td>
          </tr>
        @endfor
      </tbody>
    </table>
  </section>
@endif
