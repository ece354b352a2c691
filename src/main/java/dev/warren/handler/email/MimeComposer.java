package dev.warren.handler.email;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.handler.InboundMessage;
import jakarta.activation.DataHandler;
import jakarta.mail.Address;
import jakarta.mail.Message.RecipientType;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.ContentDisposition;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.internet.MimePart;
import jakarta.mail.internet.ParameterList;
import jakarta.mail.util.ByteArrayDataSource;
import java.util.Map;
import java.util.UUID;

/** Writes a mail as seven-bit MIME. The charset is named everywhere, as Jakarta Mail would take the platform's. */
final class MimeComposer {
    private static final String CHARSET = "UTF-8";

    private MimeComposer() {}

    static MimeMessage compose(Mail mail, InternetAddress from, InboundMessage message, Session session)
            throws MessagingException {
        String messageId = messageId(message, from);
        MimeMessage mime = new MimeMessage(session) {
            @Override
            protected void updateMessageID() throws MessagingException {
                setHeader("Message-ID", messageId);
            }
        };
        mime.setFrom(from);
        mime.setRecipients(RecipientType.TO, mail.to().toArray(Address[]::new));
        mime.setRecipients(RecipientType.CC, mail.cc().toArray(Address[]::new));
        mime.setReplyTo(mail.replyTo().toArray(Address[]::new));
        mime.addHeader("Subject", MailHeaders.encodeSubject(mail.subject()));
        for (Map.Entry<String, String> header : mail.headers().entrySet()) {
            mime.addHeader(header.getKey(), header.getValue());
        }
        if (mail.attachments().isEmpty()) {
            setBody(mime, mail);
        } else {
            MimeMultipart mixed = new MimeMultipart();
            setBody(newPart(mixed), mail);
            for (Attachment attachment : mail.attachments()) {
                setFile(newPart(mixed), attachment);
            }
            mime.setContent(mixed);
        }
        mime.saveChanges();
        return mime;
    }

    private static String messageId(InboundMessage message, InternetAddress from) {
        UUID unique = UUID.nameUUIDFromBytes((message.queue() + "\n" + message.id()).getBytes(UTF_8));
        return "<" + unique + from.getAddress().substring(from.getAddress().lastIndexOf('@')) + ">";
    }

    private static void setBody(MimePart part, Mail mail) throws MessagingException {
        if (mail.html().isEmpty()) {
            part.setText(mail.text(), CHARSET);
        } else if (mail.text().isEmpty()) {
            part.setText(mail.html(), CHARSET, "html");
        } else {
            MimeMultipart alternatives = new MimeMultipart("alternative");
            newPart(alternatives).setText(mail.text(), CHARSET);
            newPart(alternatives).setText(mail.html(), CHARSET, "html");
            part.setContent(alternatives);
        }
    }

    private static void setFile(MimePart part, Attachment attachment) throws MessagingException {
        ParameterList filename = new ParameterList();
        filename.set("filename", attachment.filename(), CHARSET);
        part.setDataHandler(new DataHandler(new ByteArrayDataSource(attachment.bytes(), attachment.contentType())));
        part.setHeader("Content-Type", attachment.contentType());
        part.setHeader("Content-Disposition", new ContentDisposition("attachment", filename).toString());
        part.setHeader("Content-Transfer-Encoding", "base64");
    }

    private static MimeBodyPart newPart(MimeMultipart parent) throws MessagingException {
        MimeBodyPart part = new MimeBodyPart();
        parent.addBodyPart(part);
        return part;
    }
}
