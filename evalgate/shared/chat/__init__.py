"""Turns a transcript into a chat for people to read: its lines, their shortening, and where two chats part."""
