package dev.warren.handler.email;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SmtpReplyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            MAIL | true  | true  | 553 No
            MAIL | true  | false | 452 No room
            RCPT | true  | true  | 550 relay not permitted
            RCPT | true  | true  | 550 Relaying denied
            RCPT | true  | true  | 550 5.7.54 Unable to relay recipient in non-accepted domain
            RCPT | true  | true  | 553 that domain isn't in my list of allowed rcpthosts
            RCPT | true  | true  | 553 5.7.1 <s@example.com>: Sender address rejected: not owned by user s
            RCPT | true  | false | 450 4.1.8 <s@example.com>: Domain not found
            RCPT | true  | true  | 554 5.7.1 <a@example.com>: Recipient address rejected: Access denied
            RCPT | true  | true  | 554 5.7.1 Service unavailable; [192.5.1.1] is listed
            RCPT | true  | false | 530 5.7.0 Must issue a STARTTLS command first
            RCPT | true  | false | 452 4.3.1 Insufficient system storage
            RCPT | true  | false | 550 Hourly recipient limit exceeded
            DATA | true  | true  | 554 Message rejected: Email address is not verified
            DATA | true  | true  | 550 5.7.60 Client has no permission
            DATA | true  | false | 454 Throttling failure: Maximum sending rate exceeded
            DATA | true  | false | 554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException
            RCPT | false | true  | 550 5.1.1 <a@example.com>: User unknown in relay recipient table
            RCPT | false | true  | 550 No such user
            RCPT | false | true  | 550 Domain sender.example.com is unknown
            RCPT | false | true  | 550 <sender@example.com> is unknown
            RCPT | false | true  | 550 5.4.1 Recipient address rejected: Access denied
            RCPT | false | true  | 550 5.7.1 Recipient is on the suppression list
            RCPT | false | true  | 552 5.2.2 Mailbox over quota
            RCPT | false | false | 450 4.2.1 This user is over a rate limit
            RCPT | false | false | 451 4.7.1 Greylisted, try later
            RCPT | false | false | 552 5.5.3 Too many recipients
            DATA | false | true  | 550 5.7.1 Message rejected as spam
            DATA | false | true  | 552 5.3.4 Message size exceeds the limit for this sender
            """)
    void aReplyIsAboutTheSenderOrAboutOneMail(
            SmtpReply.Command command, boolean outage, boolean permanent, String text) {
        SmtpReply reply = new SmtpReply(command, Integer.parseInt(text.substring(0, 3)), text);

        assertThat(reply.outage()).as("outage").isEqualTo(outage);
        assertThat(reply.permanent()).as("permanent").isEqualTo(permanent);
    }
}
